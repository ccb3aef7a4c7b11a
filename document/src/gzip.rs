//! Reproducible gzip, and decompression under a size limit.

use std::cell::Cell;
use std::io::{Cursor, Read};
use std::mem;

use flate2::bufread::GzDecoder;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Status};

use crate::InvalidValue;

const WITH_GZIP_HEADER: i32 = 16;
const SYSTEM_FIELD: usize = 9;
const UNKNOWN_SYSTEM: u8 = 255;

/// Whether `data` starts as gzip does.
pub fn is_gzip(data: &[u8]) -> bool {
    data.starts_with(&[0x1f, 0x8b])
}

/// Compresses `data`. The header holds no name, time or system, so the same input gives the same bytes.
pub fn compress(data: &[u8]) -> Vec<u8> {
    deflate(data, 6)
}

/// Like [`compress`], but sooner and a little less: a node's config grows by about 2%.
pub fn compress_quickly(data: &[u8]) -> Vec<u8> {
    deflate(data, 2)
}

/// Not through flate2, whose back end, and so whose bytes, any other crate of a program can change.
fn deflate(data: &[u8], level: i32) -> Vec<u8> {
    // Tables beyond the data and deflate's look-ahead would only take time to clear.
    let bits = (data.len() + 262).next_power_of_two().ilog2().min(15) as i32;
    let mut stream = Deflate::new_with_config(DeflateConfig {
        level,
        window_bits: WITH_GZIP_HEADER + bits,
        mem_level: (bits - 6).min(8),
        ..DeflateConfig::default()
    });
    // Room for the worst case, since where deflate has to pause shows in its output.
    let mut packed = vec![0; data.len() + data.len() / 4 + 128];
    let blocks = edges_of_base64(data).into_iter().map(|edge| (edge, DeflateFlush::Block));
    let statuses = blocks.chain([(data.len(), DeflateFlush::Finish)]).map(|(end, flush)| {
        let (read, written) = (stream.total_in() as usize, stream.total_out() as usize);
        stream.compress(&data[read..end], &mut packed[written..], flush)
    });
    assert_eq!(statuses.last(), Some(Ok(Status::StreamEnd)), "deflate adds at most a seventh");
    packed.truncate(stream.total_out() as usize);
    packed.shrink_to_fit();
    packed[SYSTEM_FIELD] = UNKNOWN_SYSTEM;
    packed
}

/// Where long stretches of base64, such as keys and certificates, begin and end. Their letters are
/// so unlike those of text that a deflate block of their own saves a few percent.
fn edges_of_base64(data: &[u8]) -> Vec<usize> {
    const STEP: usize = 128;
    const LONGEST_GAP: usize = 512;
    const SHORTEST_STRETCH: usize = 4096;
    let mut stretches: Vec<[usize; 2]> = Vec::new();
    for (start, chunk) in (0..).step_by(STEP).zip(data.chunks_exact(STEP)) {
        let capitals: u8 = chunk.iter().map(|byte| u8::from(byte.is_ascii_uppercase())).sum();
        if usize::from(capitals) >= STEP / 4 {
            match stretches.last_mut() {
                Some([_, end]) if start - *end <= LONGEST_GAP => *end = start + STEP,
                _ => stretches.push([start, start + STEP]),
            }
        }
    }
    let long = stretches.into_iter().filter(|[start, end]| end - start >= SHORTEST_STRETCH);
    long.flatten().filter(|&edge| edge > LONGEST_GAP && edge + LONGEST_GAP < data.len()).collect()
}

type Decoder = GzDecoder<Cursor<Vec<u8>>>;

thread_local! {
    /// A decoder for each of a config's files would take a quarter of the time, and with glibc
    /// before 2.38 keep 40 KB of memory each. Nothing of one use shows in the next.
    static SPARE: Cell<Option<Decoder>> = const { Cell::new(None) };
}

/// Decompresses `data`, and stops as soon as it would give more than `limit` bytes.
pub fn decompress(data: &[u8], limit: usize) -> Result<Vec<u8>, InvalidValue> {
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut decoder = spare.unwrap_or_else(|| Decoder::new(Cursor::default()));
    *decoder.get_mut() = Cursor::new(data.to_vec());
    // The trailer says the size, but may lie. inflate is fast only while it has room for a longest match.
    let said = data.last_chunk().map_or(0, |&size| u32::from_le_bytes(size) as usize);
    let mut plain = Vec::with_capacity(said.min(limit).min(data.len() * 16) + 260);
    let read = read_members(&mut decoder, &mut plain, limit);
    decoder.reset(Cursor::default());
    let _ = SPARE.try_with(|spare| spare.set(Some(decoder)));
    read.map(|()| plain)
}

/// One gzip file may hold several streams, whose contents follow each other.
fn read_members(
    decoder: &mut Decoder,
    plain: &mut Vec<u8>,
    limit: usize,
) -> Result<(), InvalidValue> {
    loop {
        let rest = mem::take(decoder.get_mut());
        decoder.reset(rest);
        let room = ((limit - plain.len()) as u64).saturating_add(1);
        let read = decoder.take(room).read_to_end(plain);
        read.map_err(|error| InvalidValue::new(format!("this is not valid gzip data: {error}")))?;
        if plain.len() > limit {
            return Err(InvalidValue::past_limit(format!(
                "this decompresses to more than {limit} bytes, which is all that the limit leaves for it"
            )));
        }
        let input = decoder.get_ref();
        if input.position() >= input.get_ref().len() as u64 {
            return Ok(());
        }
    }
}
