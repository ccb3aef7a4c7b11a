//! User-data with all that goes beside it, in the forms that hypervisors take.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{InvalidValue, checked_string, gzip};
use cloudinit_types::network::MetaData;
use sha2::{Digest, Sha256};

use crate::{Engine, UserData};

checked_string! {
    /// What cloud-init tells one instance from the next by. It names a directory on the machine.
    pub struct InstanceId as "instance id": |text: &str| InvalidValue::unless(
        (1..=128).contains(&text.len())
            && !text.starts_with('.')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)),
        "expected up to 128 letters, digits, `.`, `_` and `-`",
    );
}

/// All that a hypervisor hands to a new machine. Render for the [`Delivery`](crate::Delivery) that you will use, so
/// that the network is put where the engine reads it.
///
/// ```
/// use bootstrap_convert::model::{Interface, Machine, Network};
/// use bootstrap_convert::{Delivery, Os, Seed, Target, render};
///
/// let card = Interface::new("ens3")?.address("192.0.2.10/24")?.gateway("192.0.2.1")?;
/// let machine = Machine::new().network(Network::new().interface(card));
/// let target = Target::for_os(Os::UBUNTU).delivery(Delivery::NoCloud);
/// let seed = Seed::new(render(&machine, &target)?.value).instance_id("web-1".parse()?);
/// let names = Vec::from_iter(seed.files().into_iter().map(|(name, _)| name));
/// assert_eq!(names, ["meta-data", "network-config", "user-data"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    user_data: UserData,
    instance_id: String,
}

impl Seed {
    /// The seed of this user-data. Its instance id follows from its content, so a machine that is given a changed seed
    /// becomes a new instance to cloud-init, which then sets it up again.
    pub fn new(user_data: UserData) -> Self {
        let beside = &user_data.beside;
        let texts = [beside.network_config.as_deref(), beside.hostname.as_deref()]
            .map(Option::unwrap_or_default);
        let digest =
            Sha256::new().chain_update(texts.join("\0") + "\0").chain_update(&user_data).finalize();
        let hex = String::from_iter(digest[..10].iter().map(|byte| format!("{byte:02x}")));
        Self { instance_id: format!("iid-{hex}"), user_data }
    }

    /// Sets the instance id. While that stays the same, cloud-init does not set the machine up again.
    #[must_use]
    pub fn instance_id(self, id: InstanceId) -> Self {
        Self { instance_id: id.to_string(), ..self }
    }

    /// VMware has the network-config inside it.
    fn meta_data(&self, network: Option<&str>) -> String {
        let mut data = MetaData::default().instance_id(self.instance_id.as_str());
        data.local_hostname = self.user_data.beside.hostname.as_ref().map(ToString::to_string);
        let network = network
            .map(|it| format!("network: \"{}\"\nnetwork.encoding: base64\n", STANDARD.encode(it)));
        // Two texts can always be written.
        data.to_yaml().unwrap_or_default() + &network.unwrap_or_default()
    }

    /// The name and content of each file of a NoCloud seed.
    pub fn files(&self) -> Vec<(&'static str, Vec<u8>)> {
        let mut all = vec![("meta-data", self.meta_data(None).into_bytes())];
        all.extend(self.user_data.network_config().map(|it| ("network-config", it.into())));
        all.push(("user-data", self.user_data.as_bytes().into()));
        // On Proxmox, Afterburn fails without all four.
        all.extend(
            (self.user_data.engine == Engine::Ignition).then(|| ("vendor-data", Vec::new())),
        );
        all
    }

    /// An ISO 9660 image with the label `cidata`, which holds [`Self::files`]. The same seed gives the same bytes.
    ///
    /// # Errors
    ///
    /// If the files are too large for an image, which user-data within the limits is not.
    #[cfg(feature = "seed-image")]
    pub fn image(&self) -> std::io::Result<Vec<u8>> {
        super::image::write(self.files())
    }

    /// The name and value of each property for the virtual machine's extra configuration.
    pub fn guestinfo(&self) -> Vec<(&'static str, String)> {
        let mut all = Vec::new();
        let mut add = |[key, of_encoding]: [&'static str; 2], bytes: &[u8]| {
            let packed = if gzip::is_gzip(bytes) { bytes.into() } else { gzip::compress(bytes) };
            let is_packed = packed.len() <= bytes.len();
            all.push((key, STANDARD.encode(if is_packed { &packed } else { bytes })));
            all.push((of_encoding, if is_packed { "gzip+base64" } else { "base64" }.into()));
        };
        let user_data = &self.user_data;
        match user_data.engine {
            Engine::CloudInit => {
                let meta_data = self.meta_data(user_data.network_config());
                add(["guestinfo.metadata", "guestinfo.metadata.encoding"], meta_data.as_bytes());
                add(["guestinfo.userdata", "guestinfo.userdata.encoding"], user_data.as_bytes());
            }
            Engine::Ignition => {
                add(
                    ["guestinfo.ignition.config.data", "guestinfo.ignition.config.data.encoding"],
                    user_data.as_bytes(),
                );
            }
        }
        let arguments = user_data.beside.kernel_arguments.clone();
        all.extend(arguments.map(|it| ("guestinfo.afterburn.initrd.network-kargs", it)));
        all
    }
}
