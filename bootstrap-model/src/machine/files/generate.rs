//! Generated files, directories and links, in places that mean nothing to the system.

use bootstrap_document::gzip;

use crate::generate::Draw;
use crate::machine::accounts::generate::owner;
use crate::machine::metadata;
use crate::{AbsolutePath, Content, Directory, File, Link, Machine, Method, Mode, Remote};

#[rustfmt::skip]
const PLACES: &[&str] = &[
    "/etc/generated/n", "/opt/a/b/n", "/srv/n", "/var/data/n", "/home/ann/n", "/home/ann/.x/y/n", "/run/generated/a/n", "/tmp/n",
];

pub(crate) fn generate(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    machine.directories = draw.many(2, |draw| {
        Some(Directory {
            path: path(draw, machine)?,
            mode: mode(draw),
            owner: owner(draw, machine),
        })
    });
    machine.files = draw.many(8, |draw| file(draw, machine));
    machine.links = draw.many(2, |draw| link(draw, machine));
}

fn path(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<AbsolutePath> {
    let inside = draw.sometimes(6, |draw| draw.0.choose(&machine.directories).ok());
    let start = inside.map_or_else(|| draw.pick(PLACES).into(), |it| format!("{}/n", it.path));
    draw.around(&start, "")
}

fn mode(draw: &mut Draw<'_, '_>) -> Option<Mode> {
    draw.sometimes(2, |draw| {
        let any = draw.up_to(0o7777);
        Mode::new(draw.pick(&[0o644, 0o600, 0o755, 0o4755, 0, any, any])).ok()
    })
}

fn method(draw: &mut Draw<'_, '_>, others: &[Method]) -> Method {
    if draw.one_in(5) { draw.pick(others) } else { Method::Replace }
}

pub(super) fn file_method(draw: &mut Draw<'_, '_>) -> Method {
    method(
        draw,
        &[Method::ReplaceFile, Method::Create, Method::Overwrite, Method::Plain, Method::Deferred],
    )
}

fn file(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<File> {
    let (metadata, uses) = metadata::generate(draw);
    let content = match draw.up_to(19) {
        0..14 => (draw.text() + &uses).into(),
        14..16 => Content::Gzip(gzip::compress((draw.text() + &uses).as_bytes())),
        16..19 => draw.bytes(40).into(),
        _ => remote(draw)?.into(),
    };
    Some(File {
        path: path(draw, machine)?,
        content,
        mode: mode(draw),
        owner: owner(draw, machine),
        append: draw.one_in(5),
        method: file_method(draw),
        metadata,
    })
}

fn remote(draw: &mut Draw<'_, '_>) -> Option<Remote> {
    let start =
        draw.pick(&["https://example.net/", "http://example.net:8080/a?b=", "s3://example/"]);
    let digest = draw.pick(&[("sha256-", 32), ("sha512-", 64)]);
    Some(Remote {
        url: draw.around(start, "")?,
        hash: draw.maybe_one_of(2, &[&[digest.0, &"a0".repeat(digest.1)].concat()]),
        gzip: draw.one_in(4),
        headers: draw.many(2, |draw| {
            Some((draw.one_of(&["Authorization", "X-a_b.c"])?, draw.around("v", "")?))
        }),
    })
}

fn link(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<Link> {
    let path = path(draw, machine)?;
    if let Some(file) = draw.sometimes(5, |draw| draw.0.choose(&machine.files).ok()) {
        return Some(Link::new(path, file.path.as_str()).ok()?.hard(true));
    }
    let start = draw.pick(&["", "/", "../", "a/../"]);
    Some(Link {
        path,
        target: draw.around(start, "x")?,
        hard: false,
        owner: owner(draw, machine),
        method: method(draw, &[Method::ReplaceFile, Method::Create]),
    })
}
