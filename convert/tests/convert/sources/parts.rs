//! MIME parts that another program than cloud-init reads.

use bootstrap_convert::cloud_init::user_data::UserData;
use bootstrap_convert::{Input, Os, ReadOptions, Source, Target, validate};

use crate::{machine, summary};

const NODEADM: &str = "application/node.eks.aws";
const TENANT: &str = "MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: Application/Node.EKS.aws

kind: NodeConfig # {{ theirs }}
--b
Content-Type: text/x-shellscript

#!/bin/sh
echo theirs
--b--
";

#[test]
fn only_an_undeclared_type_gets_a_warning() {
    let source = [Source::new("tenant", TENANT)];
    for (declared, expected) in
        [("application/other", &["unhandled-part parts.0"][..]), (NODEADM, &[])]
    {
        let options = ReadOptions::new().part_type(declared);
        assert_eq!(summary(Input::read_layers(&source, &options).unwrap().warnings()), expected);
        assert_eq!(summary(&validate(&source, &options, None)), expected);
    }
}

#[test]
fn each_part_keeps_its_place_and_its_bytes() {
    let sources = [
        Source::part("first", NODEADM, "kind: NodeConfig # first\n"),
        Source::new("tenant", TENANT),
        Source::part("last", NODEADM, "kind: NodeConfig # last\n"),
        Source::machine("node", machine("kernelModules: [overlay]")),
    ];
    let input = Input::read_layers(&sources, &ReadOptions::new().part_type(NODEADM)).unwrap();
    let rendered = input.render(&Target::for_os(Os::AMAZON_LINUX)).unwrap();
    assert_eq!(summary(&rendered.warnings), [""; 0]);
    let parts = UserData::parse(rendered.value.as_bytes()).unwrap().parts;
    let shown = Vec::from_iter(parts.iter().map(|part| {
        (part.content_type.as_ref().unwrap().mime_type(), str::from_utf8(&part.body).unwrap())
    }));
    assert_eq!(
        shown[..4],
        [
            (NODEADM, "kind: NodeConfig # first\n"),
            (NODEADM, "kind: NodeConfig # {{ theirs }}"),
            ("text/x-shellscript", "#!/bin/sh\necho theirs"),
            (NODEADM, "kind: NodeConfig # last\n"),
        ]
    );
    assert_eq!(shown[4].0, "text/cloud-config");

    let refusals = input.render(&Target::for_os(Os::FLATCAR)).unwrap_err();
    assert_eq!(
        Vec::from_iter(
            refusals.iter().filter(|it| it.is_error()).flat_map(|it| it.file.as_deref())
        ),
        ["tenant", "first", "last"]
    );
}
