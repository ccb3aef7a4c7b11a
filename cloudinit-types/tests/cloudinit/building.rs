//! Configs that are built with setters.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bootstrap_document::gzip;
use cloudinit_types::*;
use proptest::prelude::*;

use crate::config;

#[test]
#[expect(clippy::needless_borrows_for_generic_args, reason = "the references are under test")]
fn setters_give_what_the_text_says() -> Result<(), InvalidValue> {
    let (commands, absent) = (vec![String::from("a"), String::from("b")], None::<String>);
    let headers = BTreeMap::from([(String::from("Accept"), String::from("text/plain"))]);
    let file =
        WriteFile::text("/a", Cow::from("b")).permissions(Some("640"))?.permissions(&absent)?;
    let built = CloudConfig::new()
        .hostname(Cow::from("web"))
        .hostname(&absent)
        .package_update(Some(true))
        .packages(commands.first())
        .groups(["adm"].iter())
        .groups(Group::new("ops").members("root"))
        .add_user(User::new("ann").uid(7).shell(Some("/bin/sh")).sudo(&absent).groups(&commands))
        .write_files(&file)
        .write_files([
            WriteFile::new("/c").source(FileSource::new("http://a").headers(Some(&headers)))
        ])
        .mounts(Mount::new("/dev/vdb", "/srv").filesystem("xfs"))
        .ntp(Ntp::default().servers(&Some(commands.clone())).pools(None::<Vec<String>>))
        .runcmd(&commands)
        .runcmd(Command::args(&commands));
    let text = "hostname: web\npackage_update: true\npackages: [a]\ngroups: [adm, {ops: [root]}]\n\
        users: [default, {name: ann, uid: 7, shell: /bin/sh, groups: [a, b]}]\n\
        write_files:\n\
        - {path: /a, content: b, permissions: '0640'}\n\
        - {path: /c, source: {uri: 'http://a', headers: {Accept: text/plain}}}\n\
        mounts: [[/dev/vdb, /srv, xfs]]\nntp: {servers: [a, b]}\nruncmd: [a, b, [a, b]]";
    assert_eq!(built.to_yaml(), config(text).to_yaml());
    Ok(())
}

#[test]
fn the_images_user_goes_only_where_a_list_leaves_it_out() {
    let (nobody, ann) = (Vec::<User>::new(), User::new("ann"));
    assert_eq!(CloudConfig::new().users(&nobody).add_user(&nobody), CloudConfig::new());
    assert_eq!(CloudConfig::new().users(&ann), config("users: [{name: ann}]"));
    assert_eq!(config("users: [bob]").add_user(&ann), config("users: [bob, {name: ann}]"));
}

#[test]
fn a_mode_without_its_prefix_is_refused() {
    assert_eq!(WriteFile::new("/a").permissions(600).unwrap_err().kind(), Some("mode"));
    assert_eq!(WriteFile::new("/a").permissions(0o600), WriteFile::new("/a").permissions("600"));
}

#[test]
fn encoded_content_is_checked() -> Result<(), InvalidValue> {
    let (file, packed) = (WriteFile::binary("/a", b"earlier"), gzip::compress(b"Hi"));
    let in_base64 = WriteFile::binary("/a", &packed).content.unwrap();
    for (content, encoding) in [
        (&b"Hi"[..], None),
        (b"SGk=\n", Some("b64")),
        (&packed, Some("gzip")),
        (in_base64.as_bytes(), Some("gzip+base64")),
    ] {
        assert_eq!(*file.clone().encoded_content(content, encoding)?.decoded()?, *b"Hi");
    }
    for (content, encoding, kind) in
        [("<no value>", "base64", "content"), ("SGk=", "gzip", "content"), ("", "zip", "encoding")]
    {
        assert_eq!(file.clone().encoded_content(content, encoding).unwrap_err().kind(), Some(kind));
    }
    Ok(())
}

#[test]
fn parsing_refuses_what_reading_does() {
    for text in ["hostname: a", "#cloud-config\nwrite_files: [{path: /a, permissions: 644}]"] {
        assert_eq!(text.parse::<CloudConfig>(), Err(CloudConfig::from_yaml(text).unwrap_err()));
    }
}

proptest! {
    #![proptest_config(testkit::seeded(200))]

    #[test]
    fn any_content_comes_back(bytes in prop_oneof![any::<Vec<u8>>(), any::<Vec<char>>().prop_map(|text| String::from_iter(text).into_bytes())]) {
        let file = WriteFile::binary("/a", b"earlier").content(&bytes);
        let read: CloudConfig = CloudConfig::new().write_files(file).to_yaml().unwrap().parse().unwrap();
        prop_assert_eq!(read.write_files[0].decoded().unwrap(), bytes);
    }
}
