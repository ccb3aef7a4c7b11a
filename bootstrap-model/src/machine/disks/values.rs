//! Devices, and the other checked texts of disks and mounts.

use std::borrow::Cow;

use crate::value::{checked_string, is_word, one_line};
use crate::{AbsolutePath, InvalidValue};

const TAGS: [(&str, &str); 4] = [
    ("LABEL=", "label"),
    ("UUID=", "uuid"),
    ("PARTLABEL=", "partlabel"),
    ("PARTUUID=", "partuuid"),
];

/// The codes of MBR, and the GUIDs that mean the same.
const TYPES: [(&str, &str); 7] = [
    ("83", "0FC63DAF-8483-4772-8E79-3D69D8477DE4"),
    ("82", "0657FD6D-A4AB-43C4-84E5-0933C84B4F4F"),
    ("8e", "E6D6D379-F507-44C2-A23C-238F2A3DF928"),
    ("fd", "A19D880F-05FC-4D3B-A006-743F0F84911E"),
    ("ef", "C12A7328-F81F-11D2-BA4B-00A0C93EC93B"),
    ("07", "EBD0A0A2-B9E5-4433-87C0-68B6B72699C7"),
    ("0c", "EBD0A0A2-B9E5-4433-87C0-68B6B72699C7"),
];

checked_string! {
    /// The first field of a line of fstab: a path, `LABEL=data`, `UUID=...`, `PARTLABEL=...`,
    /// `PARTUUID=...`, or a source such as `server:/export`.
    pub struct Device: device;
}

checked_string! {
    /// The label of a partition or filesystem, or a filesystem's UUID.
    pub struct Label: label;
}

checked_string! {
    /// A GUID with its four hyphens.
    pub struct Guid as "GUID": |text: &str| InvalidValue::unless(is_guid(text), "expected a GUID such as `0FC63DAF-8483-4772-8E79-3D69D8477DE4`");
}

checked_string! {
    /// The type of a partition: a GUID, or two hexadecimal digits as in MBR (`83` for Linux, `82` for swap).
    pub struct PartitionType: partition_type;
}

checked_string! {
    /// One option of `mount` or `swapon`, or the type of a mount.
    pub secret struct MountOption: mount_option;
}

checked_string! {
    /// One argument of a program. No shell reads it.
    pub struct Argument: one_line;
}

impl Device {
    /// The path under `/dev` for a label or UUID, and otherwise the text as it is.
    pub fn path(&self) -> Cow<'_, str> {
        let tagged = TAGS.iter().find_map(|(tag, folder)| Some((folder, self.strip_prefix(tag)?)));
        let Some((folder, name)) = tagged else { return self.as_str().into() };
        let mut path = format!("/dev/disk/by-{folder}/");
        for character in name.chars() {
            // As udev spells it.
            if character.is_ascii_punctuation() && !"#+-.:=@_".contains(character)
                || character == ' '
            {
                path += &format!("\\x{:02x}", u32::from(character));
            } else {
                path.push(character);
            }
        }
        path.into()
    }

    /// Whether this names a block device.
    pub fn is_block(&self) -> bool {
        self.path().starts_with("/dev/")
    }

    /// The name that the kernel or udev gives a partition of this disk.
    ///
    /// ```
    /// # use bootstrap_model::Device;
    /// assert_eq!(Device::new("/dev/nvme1n1")?.partition(2).as_str(), "/dev/nvme1n1p2");
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    #[must_use]
    pub fn partition(&self, number: u32) -> Self {
        let between = match self.starts_with("/dev/disk/") || self.starts_with("/dev/mapper/") {
            true => "-part",
            false if self.ends_with(|last: char| last.is_ascii_digit()) => "p",
            false => "",
        };
        Self(format!("{self}{between}{number}"))
    }

    /// The disks of which `device` may be a [partition](Self::partition), going by its name.
    pub fn disks_of(device: &str) -> impl Iterator<Item = &str> {
        let stem = device.trim_end_matches(|last: char| last.is_ascii_digit());
        let disks = ["", "p", "-part"].into_iter().filter_map(|between| stem.strip_suffix(between));
        disks.filter(move |disk| {
            let partition = Self::new(*disk).ok().zip(device[stem.len()..].parse().ok());
            partition.is_some_and(|(disk, number)| disk.partition(number).as_str() == device)
        })
    }
}

impl PartitionType {
    /// The type in a GPT, if it has one there.
    pub fn guid(&self) -> Option<&str> {
        let known = TYPES.iter().find(|(code, _)| code.eq_ignore_ascii_case(self));
        known.map(|(_, guid)| *guid).or(is_guid(self).then_some(self))
    }

    /// The type in an MBR, if it has one there.
    pub fn code(&self) -> Option<&str> {
        let known = TYPES.iter().find(|(_, guid)| guid.eq_ignore_ascii_case(self));
        known.map(|(code, _)| *code).or((!is_guid(self)).then_some(self))
    }
}

fn device(text: &str) -> Result<(), InvalidValue> {
    if let Some(name) = TAGS.iter().find_map(|(tag, _)| text.strip_prefix(tag)) {
        return label(name);
    }
    // Two slashes start the name of an SMB share.
    if text.starts_with('/') && !text.starts_with("//") {
        AbsolutePath::new(text)?;
    }
    mount_option(text)
}

fn label(text: &str) -> Result<(), InvalidValue> {
    let is_valid =
        (1..=255).contains(&text.len()) && !text.contains(['"', '\\']) && text.trim() == text;
    InvalidValue::unless(is_valid, "expected a label without `\"`, `\\` or spaces around it")?;
    one_line(text)
}

fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

fn partition_type(text: &str) -> Result<(), InvalidValue> {
    let is_code = text.len() == 2 && is_word(text, b"") && u8::from_str_radix(text, 16).is_ok();
    InvalidValue::unless(is_code || is_guid(text), "expected a GUID, or a code such as `83`")
}

fn mount_option(text: &str) -> Result<(), InvalidValue> {
    let is_valid = !text.is_empty() && !text.contains(char::is_whitespace) && !text.ends_with('\\');
    InvalidValue::unless(is_valid, "expected one word, without spaces or a final `\\`")?;
    one_line(text)
}
