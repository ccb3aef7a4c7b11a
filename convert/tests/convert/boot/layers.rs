use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Input, ReadOptions, Source, Values};
use serde_json::json;

use super::Booted;

const PROVIDER: &str = "\
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: a}
spec:
  files: [{path: /etc/provider.conf, content: provider}]
  preKubeadmCommands: [echo pre >>/var/lib/order]
  postKubeadmCommands: [echo post >>/var/lib/order]
";

const LAYER: &str = "\
firstboot: v1
variables: {word: {}}
files: [{path: /etc/provider.conf, mode: '0600', append: true, content: layer}]
commands:
  - {name: last, script: echo last >>/var/lib/order}
  - {name: first, position: first, script: echo <%= word | quote %> >>/var/lib/order}
";

#[test]
#[ignore = "needs the rig"]
fn a_layer_runs_around_a_providers_commands_and_adds_to_its_file() {
    let word = "it's $(id) {{ a }}";
    let options = ReadOptions::new()
        .kubeadm(Options::new(Role::None))
        .values(Values::new().set("word", word));
    let sources = [Source::new("provider", PROVIDER), Source::new("layer", LAYER)];
    let booted = Booted::new(Input::read_layers(&sources, &options).unwrap().machine(), 1, &[]);
    booted.assert_same(&[]);
    booted.expect("file:/var/lib/order", json!({"text": format!("{word}\npre\npost\nlast\n")}));
    booted.expect("file:/etc/provider.conf", json!({"text": "provider\nlayer", "mode": "0600"}));
}
