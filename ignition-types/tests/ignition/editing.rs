//! Building a config in code, and changing one that was read.

use ignition_types::{
    Compression, Config, Directory, Dropin, File, Group, HashFunction, InvalidValue, Link,
    Resource, Source, Unit, User, Version,
};
use serde_json::json;

use crate::{findings_of, json, read, summary, written};

type Tried = Result<(), InvalidValue>;

fn with_contents(contents: Resource) -> Config {
    let mut file = File::at("/a").unwrap();
    file.contents = contents;
    let mut config = Config::new(Version::V3_3);
    config.storage.files.push(file);
    config
}

fn packed() -> Resource {
    Resource::gzipped(b"parent").verified(HashFunction::Sha256, b"parent")
}

fn download() -> Resource {
    let resource = Resource::remote("https://example.com/a").unwrap();
    let resource = resource.http_header("Authorization", "a").unwrap();
    resource.compression(Compression::Gzip).verified(HashFunction::Sha256, b"parent")
}

#[test]
fn each_record_is_one_statement() -> Tried {
    let (name, keys) = (String::from("app"), vec![String::from("k1"), String::from("k2")]);
    let config = Config::new(Version::V3_3)
        .group(Group::new(&name).gid(900).system(true))
        .user(
            User::new(&name)
                .groups(["adm", "adm"])?
                .ssh_authorized_keys(&keys)?
                .shell(None::<&str>)?,
        )
        .directory(Directory::at("/etc/app")?.mode(0o750)?.group(&name))
        .file(File::inline("/etc/app/a", b"a")?.mode("0640")?.user(900).group("900"))
        .file(File::remote("/opt/b", "https://example.com/b")?)
        .file(File::at("/etc/hosts")?.append(Resource::inline("c")))
        .link(Link::symbolic("/etc/l", "app/a")?)
        .link(Link::hard("/etc/h", "/etc/app/a")?)
        .unit(Unit::named("a.service")?.enabled(true).dropin(Dropin::inline("a.conf", "[Unit]")?));
    assert_eq!(summary(&config.validate()), "");
    let expected = json!({
        "ignition": {"version": "3.3.0"},
        "passwd": {
            "groups": [{"name": "app", "gid": 900, "system": true}],
            "users": [{"name": "app", "groups": ["adm"], "sshAuthorizedKeys": ["k1", "k2"]}],
        },
        "storage": {
            "directories": [{"path": "/etc/app", "mode": 488, "group": {"name": "app"}}],
            "files": [
                {"path": "/etc/app/a", "overwrite": true, "mode": 416, "user": {"id": 900}, "group": {"id": 900},
                    "contents": {"source": "data:,a", "compression": ""}},
                {"path": "/opt/b", "overwrite": true, "contents": {"source": "https://example.com/b", "compression": ""}},
                {"path": "/etc/hosts", "append": [{"source": "data:,c"}]},
            ],
            "links": [
                {"path": "/etc/l", "overwrite": true, "target": "app/a", "hard": false},
                {"path": "/etc/h", "overwrite": true, "target": "/etc/app/a", "hard": true},
            ],
        },
        "systemd": {"units": [{"name": "a.service", "enabled": true, "dropins": [{"name": "a.conf", "contents": "[Unit]"}]}]},
    });
    assert_eq!(written(&config), expected);
    assert_eq!(config.to_json().parse(), Ok(config));
    Ok(())
}

#[test]
fn a_bad_argument_is_named() {
    let errors = [
        File::inline("a", "").unwrap_err(),
        File::at("/a").unwrap().mode(600).unwrap_err(),
        File::remote("/a", "ftp://a").unwrap_err(),
        Link::symbolic("/a", "").unwrap_err(),
        Unit::named("a").unwrap_err(),
    ];
    let kinds = errors.each_ref().map(|error| error.kind().unwrap());
    assert_eq!(kinds, ["absolute path", "mode", "source", "link target", "unit name"]);
    assert_eq!(summary(&"{}".parse::<Config>().unwrap_err()), "E missing-key ignition.version");
}

#[test]
fn new_contents_leave_nothing_of_the_old() -> Tried {
    let remote = Resource::remote("https://example.org/b")?;
    for (old, new) in [
        (packed(), Resource::from_bytes(b"child")),
        (download(), Resource::from_bytes(b"child")),
        (packed(), remote.clone()),
        (download(), remote),
    ] {
        assert_eq!(with_contents(old).merge(with_contents(new.clone())), with_contents(new));
    }
    // A mirror has the same bytes, so they are still verified.
    let over_download = |url: String| {
        let merged = with_contents(download()).merge(with_contents(Resource::remote(url).unwrap()));
        let Resource { verification, http_headers, .. } = merged.storage.files[0].contents.clone();
        (verification == download().verification, http_headers == download().http_headers)
    };
    let url = download().source.unwrap().as_str().to_owned();
    assert_eq!(over_download(url.replace("://", "://mirror.")), (true, false));
    // Only the same server gets the credentials.
    assert_eq!(over_download(url + "-2"), (false, true));

    let old = File::at("/a")?.contents(download()).append(Resource::inline("b")).mode("0600")?;
    let new = File::remote("/a", "https://example.org/b")?;
    let config = Config::default().file(old).file(new.clone());
    assert_eq!(config.storage.files, [new.mode("0600")?]);
    Ok(())
}

#[test]
fn a_child_that_is_merged_at_boot_takes_neither_the_parents_compression_nor_its_hash() {
    let child = with_contents(Resource::from_bytes(b"child"));
    let parent = with_contents(packed());
    let as_it_stands = parent.clone().merge_as_ignition(child.clone());
    assert_eq!(summary(&as_it_stands.validate()), "W invalid-value storage.files.0.contents");

    let booted = parent.child(child).resolve_inline().unwrap().value;
    assert_eq!(booted.storage.files[0].contents.inline_bytes(9), Ok(Some(b"child".into())));
}

#[test]
fn a_source_that_is_changed_alone_is_noticed() {
    let plain = Resource::inline("parent").verified(HashFunction::Sha512, b"parent");
    let percent = Resource::gzipped(b"a").source.unwrap().inline_bytes().unwrap();
    let percent = Resource::from(Source::percent_encoded(&percent)).compression(Compression::Gzip);
    let other = Resource::gzipped(b"child").source.unwrap();
    for (mut contents, source) in [
        (packed(), Source::from_bytes(b"child")),
        (packed(), other),
        (plain, Source::from_bytes(b"child")),
        (percent, Source::base64(b"")),
    ] {
        assert_eq!(summary(&with_contents(contents.clone()).validate()), "");
        contents.source = Some(source);
        let (config, expected) =
            (with_contents(contents), "W invalid-value storage.files.0.contents");
        assert_eq!(summary(&config.validate()), expected);
        assert_eq!(summary(&config.retarget(Version::V3_4).unwrap().warnings), expected);
    }
}

#[test]
fn an_owner_is_replaced_as_a_whole() -> Tried {
    let config = Config::default().file(File::at("/a")?.user(0).group(0));
    let config = config.file(File::at("/a")?.user("core"));
    assert_eq!(config.storage.files, [File::at("/a")?.user("core").group(0)]);
    Ok(())
}

#[test]
fn what_stands_beside_replace_is_noticed() -> Tried {
    let pointer =
        r#""ignition":{"config":{"replace":{"source":"s3://a/b"}},"timeouts":{"httpTotal":9}}"#;
    let pointer = read(&json(3, pointer));
    assert_eq!(summary(&pointer.validate()), "");
    let config = pointer.file(File::inline("/a", "")?).user(User::new("core"));
    let expected = "W no-effect passwd, W no-effect storage";
    assert_eq!(summary(&config.validate()), expected);
    assert_eq!(summary(&findings_of(&config.to_json())), expected);
    Ok(())
}

#[test]
fn an_addition_raises_the_spec_only_as_far_as_it_needs() -> Tried {
    let merged = |child: Config| Config::new(Version::V3_3).merge(child).version();
    let file = File::inline("/a", "")?;
    assert_eq!(merged(Config::default().file(file.clone())), Version::V3_3);
    assert_eq!(
        merged(Config::default().file(File::remote("/a", "arn:aws:s3:::a/b")?)),
        Version::V3_4
    );
    assert_eq!(merged(Config::default().file(file.clone().mode("4755")?)), Version::V3_6);

    // The setuid bit of a 3.4 child did nothing, and must not begin to.
    let child = Config::new(Version::V3_4).file(file.clone().mode("4755")?);
    assert_eq!(Config::default().merge(child).storage.files, [file.mode("0755")?]);
    Ok(())
}
