//! Reproducible gzip, and decompression under a size limit.

use std::io::{Read, Write};
use std::mem;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use crate::InvalidValue;

/// Whether `data` starts as gzip does.
pub fn is_gzip(data: &[u8]) -> bool {
    data.starts_with(&[0x1f, 0x8b])
}

/// Compresses `data`. The header holds no name or time, so the same input gives the same bytes.
#[expect(clippy::expect_used, reason = "writing to a Vec cannot fail")]
pub fn compress(data: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::with_capacity(data.len() / 2), Compression::default());
    let mut done = 0;
    let in_blocks = edges_of_base64(data).into_iter().try_for_each(|edge| {
        encoder.write_all(&data[mem::replace(&mut done, edge)..edge])?;
        encoder.flush()
    });
    let whole = in_blocks.and_then(|()| encoder.write_all(&data[done..]));
    whole.and_then(|()| encoder.finish()).expect("a Vec takes any write")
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

/// Decompresses `data`, and stops as soon as it would give more than `limit` bytes.
pub fn decompress(data: &[u8], limit: usize) -> Result<Vec<u8>, InvalidValue> {
    let mut plain = Vec::new();
    let read =
        MultiGzDecoder::new(data).take((limit as u64).saturating_add(1)).read_to_end(&mut plain);
    match read {
        Err(error) => Err(InvalidValue::new(format!("this is not valid gzip data: {error}"))),
        Ok(size) if size > limit => {
            Err(InvalidValue::new(format!("this decompresses to more than {limit} bytes")))
        }
        Ok(_) => Ok(plain),
    }
}
