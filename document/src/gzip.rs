//! Reproducible gzip, and decompression under a size limit.

use std::io::{Read, Write};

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
    encoder.write_all(data).and_then(|()| encoder.finish()).expect("a Vec takes any write")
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
