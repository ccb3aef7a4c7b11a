//! The rules of metadata, settings, remote files and disks.

use bootstrap_model::{Certificate, Device, Machine, Metadata, Piece, References};

#[test]
fn each_mistake_is_reported_at_its_place() {
    let table = [
        ("hostname: a_b", "invalid-value hostname"),
        ("timezone: Europe/Pariss", "invalid-value timezone"),
        ("timezone: utc", "invalid-value timezone"),
        ("caCertificates: ['-----BEGIN CERTIFICATE----- MIIB']", "invalid-value caCertificates.0"),
        ("kernelArguments: {present: [a], absent: [a]}", "contradiction kernelArguments.absent.0"),
        ("kernelModules: [overlay.ko]", "invalid-value kernelModules.0"),
        ("kernelModules: [kvm nested=1]", "invalid-value kernelModules.0"),
        ("kernelModules: [\"a\\nb\"]", "invalid-value kernelModules.0"),
        ("sysctl: {swappiness: 1}", "invalid-value sysctl.swappiness"),
        ("sysctl: {vm/swappiness: 1}", "invalid-value sysctl.vm/swappiness"),
        ("sysctl: {-vm.a: 1}", "invalid-value sysctl.-vm.a"),
        ("sysctl: {vm.a=1: 1}", "invalid-value sysctl.vm.a=…"),
        ("sysctl: {vm./../a: 1}", "invalid-value sysctl.vm./../a"),
        ("sysctl: {vm.a: \"1\\nvm.b = 2\"}", "invalid-value sysctl.vm.a"),
        ("sysctl: {vm.a: true}", "invalid-value sysctl.vm.a"),
        ("sysctl: {vm.a: on, kernel.printk_devkmsg: on}", "invalid-value sysctl.vm.a"),
        ("sysctl: {vm.a: 1_000}", "invalid-value sysctl.vm.a"),
        ("sysctl: {vm.a: '1 # why'}", "invalid-value sysctl.vm.a"),
        ("sysctl: {vm.a: '\"1 2\"'}", "invalid-value sysctl.vm.a"),
        ("sysctl: {proc.sys.vm.a: 1}", "invalid-value sysctl.proc.sys.vm.a"),
        ("sysctl: {net.ipv4/ip_forward: 1}", "invalid-value sysctl.net.ipv4/ip_forward"),
        (
            "sysctl: {net.ipv4.conf.eth0.100.a: 1, 'net.ipv4.conf.eth[01]/100.a': 1}",
            "invalid-value sysctl.net.ipv4.conf.eth0.100.a",
        ),
        (
            "sysctl: {vm.dirty_bytes: 8192, vm.dirty_ratio: 5}",
            "contradiction sysctl.vm.dirty_bytes",
        ),
        ("packages: {install: [{name: --force}]}", "invalid-value packages.install.0.name"),
        (
            "files: [{path: /a, content: ZONE, metadata: {Z0NE: zone}}]",
            "unused-placeholder files.0.metadata.Z0NE",
        ),
        (
            "units: [{name: a.service, metadata: {A: zone}}]",
            "unused-placeholder units.0.metadata.A",
        ),
        (
            "files: [{path: /a, source: {url: 'http://a'}, metadata: {A: zone}}]",
            "invalid-value files.0.metadata",
        ),
        ("files: [{path: /a, source: {url: 'http://a'}, content: b}]", "invalid-value files.0"),
        ("files: [{path: /a, source: {url: 'file:///a'}}]", "invalid-value files.0.source.url"),
        (
            "files: [{path: /a, source: {url: 'http://a', hash: sha256-00}}]",
            "invalid-value files.0.source.hash",
        ),
        (
            "files: [{path: /a, source: {url: 's3://a/b', headers: {A: b}}}]",
            "invalid-value files.0.source.headers",
        ),
        ("disks: [{device: sdb}]", "invalid-value disks.0.device"),
        (
            "disks: [{device: /dev/a, partitions: [{number: 2}, {}]}]",
            "duplicate disks.0.partitions.1.number",
        ),
        (
            "disks: [{device: /dev/a, partitions: [{size: {percent: 60}}, {size: {percent: 41}}]}]",
            "invalid-value disks.0.partitions.1.size",
        ),
        (
            "disks: [{device: /dev/a, table: mbr, partitions: [{label: a}]}]",
            "contradiction disks.0.partitions.0.label",
        ),
        (
            "disks: [{device: /dev/a, partitions: [{type: '85'}]}]",
            "invalid-value disks.0.partitions.0.type",
        ),
        (
            "disks: [{device: /dev/a, partitions: [{}]}]\nfilesystems: [{device: /dev/a, format: xfs}]",
            "contradiction filesystems.0.device",
        ),
        (
            "filesystems: [{device: /dev/a, format: xfs, label: thirteen-long}]",
            "invalid-value filesystems.0.label",
        ),
        (
            "mounts: [{device: a, path: /a, options: [\"a\\nb\"]}]",
            "invalid-value mounts.0.options.0",
        ),
        ("swap: [{device: /swap}]", "invalid-value swap.0"),
    ];
    for (body, expected) in table {
        let findings = Machine::from_yaml(&format!("firstboot: v1\n{body}")).unwrap_err();
        let found: Vec<_> = findings.iter().map(|it| format!("{} {}", it.code, it.path)).collect();
        assert_eq!(found, [expected], "{body}");
    }
}

#[test]
fn the_first_and_then_the_longest_placeholder_counts() {
    let references: References =
        [("AB", Metadata::Zone), ("ABC", Metadata::Region), ("CD", Metadata::Hostname)]
            .map(|(name, value)| (name.parse().unwrap(), value))
            .into();
    let expected = [
        Piece::Value(Metadata::Region),
        Piece::Text("Dü"),
        Piece::Value(Metadata::Zone),
        Piece::Value(Metadata::Zone),
    ];
    assert_eq!(Piece::split("ABCDüABAB", &references), expected);
}

#[test]
fn a_bundle_gives_the_same_certificates_however_it_was_saved() {
    let one = "-----BEGIN CERTIFICATE-----\nMIIB\nAAAA\n-----END CERTIFICATE-----\n";
    let bundle =
        format!("\u{feff}# First\r\n{}\r\nSecond\n{}", one.replace('\n', "\r\n"), one.trim_end());
    assert_eq!(Certificate::new(bundle).unwrap().each().collect::<Vec<_>>(), [one, one]);
}

#[test]
fn partitions_are_named_as_the_kernel_and_udev_name_them() {
    let table = [
        ("/dev/sdb", "/dev/sdb1"),
        ("/dev/nvme1n1", "/dev/nvme1n1p1"),
        ("/dev/disk/azure/scsi1/lun0", "/dev/disk/azure/scsi1/lun0-part1"),
    ];
    for (disk, partition) in table {
        assert_eq!(Device::new(disk).unwrap().partition(1).as_str(), partition);
    }
}
