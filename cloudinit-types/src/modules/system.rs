//! Locale, console, boot loader, hardware and power.

use crate::form::{Binary, Boolean, Count, OnceWorded, Printed, whole_number};

union! {
    /// A number that is not negative, and is passed on as it was written.
    pub enum Number {;
        /// Without a fraction.
        Whole(u64),
        /// With one.
        Fraction(f64),
    }
}

union! {
    /// The system's locale.
    pub enum Locale {;
        /// Its name, such as `en_GB.UTF-8`.
        Name(String),
        /// `false` leaves the locale alone, and `true` sets the default one.
        Enabled(bool as Boolean),
    }
}

record! {
    /// The keyboard, in XKB's terms.
    pub struct Keyboard(
        /// The layout, such as `de`.
        layout: String,
    ) {
        /// The model, `pc105` by default.
        model: Option<String>,
        /// The variant of the layout.
        variant: Option<String>,
        /// Options, with commas between them.
        options: Option<String>,
    }
}

choice! {
    /// For whom logging in starts Byobu.
    pub enum Byobu {
        /// For the default user and for the system.
        Enable = "enable",
        /// For the default user.
        EnableUser = "enable-user" | "user",
        /// For the system.
        EnableSystem = "enable-system" | "system",
        /// For neither.
        Disable = "disable",
        /// Not for the default user.
        DisableUser = "disable-user",
        /// Not for the system.
        DisableSystem = "disable-system",
    }
}

record! {
    /// Tells Debian's packaging where GRUB is installed.
    pub struct GrubDpkg {
        /// Whether to do so.
        enabled: Option<bool> as Option<OnceWorded>,
        /// The device, under BIOS. The default is the disk that holds /boot.
        pc_install_devices: Option<String> = "grub-pc/install_devices",
        /// Whether no device is meant, under BIOS.
        pc_install_devices_empty: Option<bool> as Option<OnceWorded> = "grub-pc/install_devices_empty",
        /// The device, under UEFI. The default is the partition at /boot/efi.
        efi_install_devices: Option<String> = "grub-efi/install_devices",
    }
}

record! {
    /// Third-party drivers to install on Ubuntu.
    pub struct Drivers {
        /// NVIDIA's.
        nvidia: Option<NvidiaDriver>,
    }
}

record! {
    /// NVIDIA's driver.
    pub struct NvidiaDriver(
        /// Whether its licence is accepted. If not, it is not installed.
        license_accepted: bool as crate::form::Worded = "license-accepted",
    ) {
        /// The version. The default is the newest.
        version: Option<String> as Option<Printed>,
    }
}

record! {
    /// Settings of a Raspberry Pi.
    pub struct RaspberryPi: open {
        /// Its buses and serial port.
        interfaces: Option<PiInterfaces>,
        /// Whether it acts as a USB device.
        enable_usb_gadget: Option<bool>,
    }
}

record! {
    /// Which interfaces of a Raspberry Pi are on.
    pub struct PiInterfaces: open {
        /// SPI.
        spi: Option<bool> as Option<Boolean>,
        /// I²C.
        i2c: Option<bool> as Option<Boolean>,
        /// 1-Wire.
        onewire: Option<bool> as Option<Boolean>,
        /// The serial port.
        serial: Option<PiSerial>,
    }
}

union! {
    /// The serial port of a Raspberry Pi.
    pub enum PiSerial {;
        /// Both the port and its console, or neither.
        Enabled(bool as Boolean),
        /// Each by itself.
        Parts(Box<PiSerialParts>),
    }
}

record! {
    /// The parts of a Raspberry Pi's serial port.
    pub struct PiSerialParts: open {
        /// Whether there is a login console on it.
        console: Option<bool>,
        /// Whether the port is on.
        hardware: Option<bool>,
    }
}

record! {
    /// Seeds the kernel's random number generator.
    pub struct RandomSeed {
        /// The seed. The platform's own is added to it.
        data: Option<SeedData>,
        /// How `data` is encoded. By default it is not.
        encoding: Option<SeedEncoding>,
        /// Where to write it, /dev/urandom by default.
        file: Option<String>,
        /// A program and its arguments, run afterwards with `RANDOM_SEED_FILE` set.
        command: Vec<String> [secret],
        /// Whether it is an error if that program is missing.
        command_required: Option<bool>,
    }
}

/// A random seed. `Debug` does not show it.
#[derive(Clone, PartialEq)]
pub struct SeedData(crate::Value);

impl SeedData {
    /// The seed's bytes, still encoded.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            crate::Value::Bytes(bytes) => bytes,
            text => text.as_str().unwrap_or_default().as_bytes(),
        }
    }
}

impl From<String> for SeedData {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// The bytes are written as `!!binary` data.
impl From<Vec<u8>> for SeedData {
    fn from(bytes: Vec<u8>) -> Self {
        Self(crate::Value::Bytes(bytes))
    }
}

impl std::fmt::Debug for SeedData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SeedData(..)")
    }
}

impl serde::Serialize for SeedData {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(to)
    }
}

either!(impl SeedData: SeedData = String::new().into(); {
    String => |text| Ok(text.into()),
    Binary => |bytes| Ok(bytes.into()),
});
public_form!(SeedData);

choice! {
    /// How a random seed is encoded.
    pub enum SeedEncoding {
        /// Not at all.
        Raw = "raw",
        /// In base64.
        Base64 = "base64" | "b64",
        /// Compressed.
        Gzip = "gzip" | "gz",
    }
}

record! {
    /// Shuts down or reboots once the first boot is done.
    pub struct PowerState(
        /// Which of them.
        mode: PowerMode,
    ) {
        /// How long to wait after cloud-init ends. The default is not at all.
        delay: Option<PowerDelay>,
        /// What to tell those who are logged in.
        message: Option<String>,
        /// Seconds to wait for cloud-init to end, 30 by default.
        timeout: Option<u32> as Option<Count>,
        /// Whether to go ahead. The default is to.
        condition: Option<PowerCondition>,
    }
}

choice! {
    /// A way to stop the machine.
    pub enum PowerMode {
        /// Switch it off.
        Poweroff = "poweroff",
        /// Start it again.
        Reboot = "reboot",
        /// Stop it and leave the power on.
        Halt = "halt",
    }
}

union! {
    /// The wait before the machine stops.
    pub enum PowerDelay {
        /// None.
        Now = "now",;
        /// This many minutes.
        Minutes(u32),
    } also {
        String [Old("write the minutes as a number")] => |text| {
            let minutes = whole_number(&text).map(PowerDelay::Minutes);
            minutes.map_err(|_| "expected `now` or a number of minutes")
        },
    }
}

union! {
    /// Whether the machine is stopped.
    pub enum PowerCondition {;
        /// Always, or never.
        Fixed(bool as Boolean),
        /// If this command succeeds.
        Command(super::Command),
    }
}
