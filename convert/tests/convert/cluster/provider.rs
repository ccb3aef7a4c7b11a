//! What Cluster API's providers do around the library: certificates, tokens and instances.

use std::process::Command;

use bootstrap_convert::kubeadm::api::KubeadmConfig;
use bootstrap_convert::kubeadm::{Facts, Role, bootstrap};
use bootstrap_convert::{Engine, Os, Platform, Target};
use serde_json::json;
use testkit::cluster::{self, Network, Node};

use crate::ENGINES;
use crate::kubeadm::documents;

/// A cluster whose first control plane is node 1.
pub(super) struct Provider {
    network: Network,
    facts: Facts,
    /// The `tls.crt` of the Secrets for Kubernetes, etcd, the front proxy and service accounts, joined.
    pub(super) public_keys: String,
}

impl Provider {
    pub(super) fn new(kubernetes: &'static str) -> Self {
        let mut facts = Facts::new("demo", kubernetes.parse().unwrap());
        facts.endpoint = Some(format!("{}:6443", cluster::address(1)).parse().unwrap());
        // Like the nodes' addresses, this is a range for documentation.
        facts.service_cidrs = vec!["203.0.113.0/24".into()];
        let mut public_keys = String::new();
        for purpose in ["ca", "etcd", "proxy", "sa"] {
            let (public, private) = key_pair(purpose);
            public_keys += &public;
            facts
                .secrets
                .insert(format!("demo-{purpose}"), [("tls.crt", public), ("tls.key", private)]);
        }
        Self { network: Network::new(kubernetes), facts, public_keys }
    }

    /// Creates the token that later machines join with.
    pub(super) fn create_token(&mut self, control_plane: &Node) {
        // Called by its own path, kubeadm is not counted among the calls that bootstrap data makes.
        let token = control_plane.run("/opt/kubernetes/kubeadm token create");
        self.facts.token = Some(token.trim().parse().unwrap());
    }

    /// Renders a KubeadmConfig, and starts an instance with the Secret's value as its user-data.
    pub(super) fn start(&self, number: u8, config: &str, role: Role, engine: Engine) -> Node {
        let config: KubeadmConfig = serde_json::from_value(documents(config).remove(0)).unwrap();
        let target = Target::new(engine).os(Os::DEBIAN).platform(Platform::AWS);
        let done = bootstrap(&config, role, &self.facts, &target, "2026-01-01T00:00:00Z");
        let user_data = done.secret.unwrap_or_else(|| panic!("{}", done.findings)).value;

        // The image calls itself `node1` and so on, so a Node has such a name only by way of the metadata.
        let (id, zone) = (format!("i-0{number}"), format!("mars-{number}a"));
        let hostname = format!("ip-{number}.mars.internal");
        let meta_data = json!({
            "instance-id": id, "placement": {"availability-zone": zone},
            "hostname": hostname, "local-hostname": hostname,
        });
        let afterburn = format!(
            "printf 'AFTERBURN_AWS_%s\\n' INSTANCE_ID={id} AVAILABILITY_ZONE={zone} HOSTNAME={hostname} \
             >/usr/lib/afterburn.env\n\
             printf '%s\\n' '[Service]' Type=oneshot RemainAfterExit=yes \
             'ExecStart=/usr/bin/install -D /usr/lib/afterburn.env /run/metadata/afterburn' \
             >/usr/lib/systemd/system/afterburn.service"
        );
        let metadata = match engine {
            Engine::CloudInit => ("RIG_META_DATA", &*meta_data.to_string()),
            Engine::Ignition => ("RIG_IMAGE", &*afterburn),
        };
        let (_, on_rig) = ENGINES.into_iter().find(|(it, _)| *it == engine).unwrap();
        self.network.start(number, on_rig, user_data.as_bytes(), &[metadata])
    }
}

/// A new CA's certificate and key, in Cluster API's form. For `sa`, a public key takes the certificate's place.
fn key_pair(purpose: &str) -> (String, String) {
    let publish = match purpose {
        "sa" => "rsa -pubout",
        _ => {
            "req -x509 -new -key /dev/stdin -subj /CN=kubernetes -days 1 \
              -addext keyUsage=critical,digitalSignature,keyEncipherment,keyCertSign"
        }
    };
    let script = format!(
        r#"key=$(openssl genrsa -traditional 2048); echo "$key" | openssl {publish}; echo "$key""#
    );
    let done = Command::new("sh").args(["-ec", &script]).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    let pair = String::from_utf8(done.stdout).unwrap();
    let (public, private) = pair.split_at(pair.rfind("-----BEGIN").unwrap());
    (public.into(), private.into())
}
