//! A NoCloud drive. The files' names need Joliet or Rock Ridge, and readers differ in which they take.

use std::io;

use hadris_fs::{Content, Node, Tree};
use hadris_iso::{IsoId, IsoOptions};
use hadris_storage::{BlockSize, MemDevice};

/// Ignition looks only for the lower case.
const LABEL: &str = "cidata";
const SECTOR: u32 = 2048;

pub(super) fn write(files: Vec<(&'static str, Vec<u8>)>) -> io::Result<Vec<u8>> {
    let mut tree = Tree::new();
    for (name, bytes) in files {
        tree.insert(name, Node::file(Content::bytes(bytes)))?;
    }
    let options = IsoOptions::new().with_id(IsoId::Volume, LABEL).with_joliet().with_rock_ridge();
    let size = hadris_iso::plan(&tree, &options)?.size();
    let mut image = vec![0; usize::try_from(size).map_err(io::Error::other)?];
    let sector = BlockSize::new(SECTOR).ok_or(io::ErrorKind::InvalidInput)?;
    hadris_iso::sync::write(MemDevice::new(&mut image[..], sector), &tree, &options)?;
    Ok(image)
}
