//! What constructors and setters take, and what their errors say.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bootstrap_model::*;

use crate::KEY;

#[test]
#[expect(clippy::needless_borrows_for_generic_args, reason = "the references are under test")]
fn text_of_any_kind_is_an_argument() -> Result<(), InvalidValue> {
    let (path, text) = (&String::from("/a"), &String::from("b"));
    let file = File::new("/a", "b")?.owner("b")?.mode(0o640)?;
    let owner = file.owner.as_ref().unwrap();
    for other in [
        File::new(path, text)?.owner(text)?.mode("0640")?,
        File::new(Cow::from(path), Cow::from(text))?.owner(Cow::from(text))?.mode(Some(0o640))?,
        File::new(&file.path, &file.content)?.owner(owner)?.mode(file.mode)?,
        File::new(Box::<str>::from("/a"), b"b")?.owner(&User::new("b")?.name)?.mode(&file.mode)?,
        File::new("/a", &Vec::from(*b"b"))?.owner(&file.owner)?.mode(String::from("640"))?,
        File::new("/a", &Text::new("b")?)?.owner(Some(text))?.mode(&Some(0o640))?,
    ] {
        assert_eq!(other, file);
    }
    assert_eq!(File::new("/a", b"\xff")?.content, Content::Bytes(vec![0xff]));
    assert_eq!(Link::new("/b", &file.path)?, Link::new("/b", "/a")?);
    Ok(())
}

#[test]
fn setters_take_lists_and_options() -> Result<(), InvalidValue> {
    let (keys, groups) = (vec![KEY.to_owned()], ["adm", "docker"]);
    let (shell, absent) = (Some("/bin/zsh".to_owned()), None::<String>);
    let user =
        User::new("ops")?.shell("/bin/zsh")?.uid(7).ssh_key(KEY)?.group("adm")?.group("docker")?;
    let from_resource = User::new("ops")?
        .shell(&shell)?
        .shell(absent.as_deref())?
        .maybe_uid(Some(7))
        .maybe_uid(None)
        .ssh_authorized_keys(&keys)?
        .ssh_key(&absent)?
        .groups(groups.iter())?
        .sudo(&absent)?;
    assert_eq!(from_resource, user);

    let variables = BTreeMap::from([("A".to_owned(), "1".to_owned())]);
    let command = Command::new("a", "b")?;
    assert_eq!(
        command
            .clone()
            .environment(&variables)?
            .env("B", absent)?
            .after(["a.service", "b.service"])?,
        command.env("A", "1")?.after("a.service")?.after("b.service")?
    );
    assert_eq!(Machine::new().users(Some(user.clone())).files([]), Machine::new().user(user));
    Ok(())
}

#[test]
fn a_list_or_mapping_may_be_in_an_option() -> Result<(), InvalidValue> {
    let (names, absent) = (Some(vec!["overlay".to_owned()]), None::<Vec<String>>);
    let sysctl = Some(BTreeMap::from([("vm.swappiness".to_owned(), "10".to_owned())]));
    assert_eq!(
        Machine::new().kernel_modules(&names)?.kernel_modules(absent)?.sysctls(&sysctl)?,
        Machine::new().kernel_module("overlay")?.sysctl("vm.swappiness", 10)?
    );
    Ok(())
}

#[test]
fn arguments_are_inferred() -> Result<(), Box<dyn std::error::Error>> {
    fn with_shell(user: User, shell: impl IntoChecked<AbsolutePath>) -> Result<User, InvalidValue> {
        user.shell(shell)
    }
    let user = with_shell(User::new("ops")?.uid("7".parse()?), "/bin/sh")?;
    let machine = Machine::new().user(user.name.clone().into()).ntp(Default::default());
    let name: &[u8] = machine.users[0].name.as_ref();
    assert_eq!((name, user.uid), (&b"ops"[..], Some(7)));
    Ok(())
}

#[test]
fn an_error_names_the_kind_of_value_and_not_the_value() -> Result<(), InvalidValue> {
    const BAD: &str = "s3cret \0";
    let (user, file) = (User::new("ops")?, File::new("/a", "")?);
    for (error, kind) in [
        (User::new(BAD).err(), "user name"),
        (Group::new(BAD).err(), "group name"),
        (AccountName::new(BAD).err(), "user or group name"),
        (user.clone().shell(Some(BAD)).err(), "shell"),
        (user.clone().groups(["adm", BAD]).err(), "group name"),
        (user.clone().ssh_key(BAD).err(), "SSH key"),
        (user.password_hash(BAD).err(), "password hash"),
        (File::new(BAD, "").err(), "path"),
        (file.clone().owner(BAD).err(), "owner"),
        (file.clone().mode(BAD).err(), "mode"),
        (file.mode(600).err(), "mode"),
        (Unit::new(BAD).err(), "unit name"),
        (Command::new("a", BAD).err(), "script"),
        (Disk::new("/dev//a").err(), "device"),
    ] {
        let error = error.unwrap();
        let message = format!("invalid {kind}: {}", error.reason());
        assert_eq!(error.to_string(), message);
        assert!(!message.contains("s3cret"));
        assert_eq!(Findings::from(error).to_string(), format!("error[invalid-value]: {message}"));
    }
    Ok(())
}

#[test]
fn a_finding_with_a_path_does_not_name_the_kind() {
    let text = "firstboot: v1\nfiles: [{path: a}, {path: /b, owner: 'a b'}, {path: /c, mode: x}]";
    let findings = Machine::from_yaml(text).unwrap_err();
    assert_eq!(findings.len(), 3);
    assert!(findings.iter().all(|finding| finding.message.starts_with("expected")), "{findings}");
}
