//! How the network's files come to count, before anything uses the network.

use bootstrap_document::InvalidValue;
use bootstrap_model::{Dropin, File, Interface};

use super::{FIELD, Links, Manager, PREFIX, keyfiles, netplan, networkd};
use crate::native::reserved::STATE;
use crate::render::plan::{Origin, Plan, lossy_text};
use crate::render::script::{Helper, Script};

/// Some datasources would have cloud-init configure the network again at each boot.
const DISABLED: &str = "/etc/cloud/cloud.cfg.d/99-firstboot-network.cfg";
/// `cloud-init clean` runs this, so that a template which is made of the machine has none of its addresses.
const CLEAN: &str = "/etc/cloud/clean.d/firstboot-network";
const WAIT_ONLINE: &str = "systemd-networkd-wait-online.service";

/// What the shell's `links_of` finds the link by.
fn wanted(link: &Interface) -> String {
    let mac = || Some(link.matching.mac.as_ref()?.to_lowercase().to_string());
    link.kernel_name()
        .map(String::from)
        .or_else(mac)
        .or(link.matching.name.as_deref().map(String::from))
        .unwrap_or_default()
}

fn awaited<'n>(links: &Links<'n>) -> impl Iterator<Item = &'n Interface> {
    links.all.iter().filter(|link| link.is_awaited())
}

/// Under Ignition the files are there before the manager starts.
pub(super) fn at_boot(
    manager: Manager,
    links: &Links<'_>,
    files: Vec<File>,
    plan: &mut Plan<'_>,
) -> Result<(), InvalidValue> {
    files.into_iter().for_each(|file| plan.add_file(FIELD, file));
    // Flatcar counts as online as soon as any link is, and netplan waits only for the cards that it finds at the very start.
    if manager != Manager::Keyfiles && awaited(links).next().is_some() {
        let (path, mut script) = (format!("{STATE}/wait-for-links.sh"), Script::default());
        script.call(Helper::WAIT_FOR_LINKS, awaited(links).map(wanted));
        plan.add_script(Origin::Field(FIELD), &path, script.finish("#!/bin/sh\n", ""))?;
        let text =
            format!("[Unit]\nRequiresMountsFor={STATE}\n[Service]\nExecStartPost=/bin/sh {path}\n");
        let unit = plan.unit_mut(Origin::Field(FIELD), WAIT_ONLINE)?;
        unit.dropins.push(Dropin::new("firstboot-network.conf", text)?);
    }
    Ok(())
}

/// Under cloud-init the image's network is up already. A script writes the files, since `write_files` itself may download.
pub(super) fn now(
    manager: Manager,
    links: &Links<'_>,
    files: &[File],
    plan: &mut Plan<'_>,
) -> Result<(), InvalidValue> {
    let mut script = Script::default();
    let remove = format!(
        "rm -f {}/{PREFIX}* {} {}/{}*",
        networkd::DIRECTORY,
        netplan::dropin_of("*"),
        keyfiles::DIRECTORY,
        keyfiles::PREFIX
    );
    // An earlier instance on this disk may have had other links.
    script.text(&remove).text("\n");
    let clean =
        File::new(CLEAN, format!("#!/bin/sh\n{remove} {} {DISABLED} {CLEAN}\n", netplan::FILE))?
            .mode(0o755)?;
    for file in files.iter().chain([&clean, &File::new(DISABLED, "network: {config: disabled}\n")?])
    {
        plan.check_free(FIELD, &file.path);
        let mode = format!("{:o}", file.mode.map_or(0o644, |it| it.bits()));
        script.helper(Helper::PUT_FILE).word(&mode).word(&file.path);
        script.text(" <<'END'\n").text(&lossy_text(file)?).text("END\n");
    }
    let releases: &[_] = match manager {
        Manager::Netplan => &[Helper::RELEASE_NETPLAN, Helper::FORGET_ROUTERS],
        Manager::Keyfiles => &[Helper::RELEASE_PROFILES],
        Manager::Networkd => &[Helper::FORGET_ROUTERS],
    };
    script.text("links=$(").helper(Helper::LINKS_OF);
    for link in links.all {
        // A card that is to be renamed has its old name still.
        let mac = link.matching.mac.as_ref().map(|it| it.to_lowercase().to_string());
        script.word(&mac.unwrap_or_else(|| wanted(link)));
    }
    script.text(")\n");
    for release in releases {
        script.helper(*release).text(" $links\n");
    }
    for (link, mac) in links
        .all
        .iter()
        .filter(|it| it.rename)
        .filter_map(|it| Some((it, it.matching.mac.as_ref()?)))
    {
        script.call(Helper::RENAME_LINK, [mac.to_lowercase().as_str(), &link.name]);
    }
    if manager == Manager::Keyfiles {
        activate_profiles(links, &mut script);
    } else {
        // This early there is no D-Bus yet, which `networkctl reload` and `netplan apply` need.
        script.text(if manager == Manager::Netplan { "netplan generate\n" } else { "" });
        script.text("systemctl restart systemd-networkd.service\n");
        script.call(Helper::WAIT_FOR_LINKS, awaited(links).map(wanted));
    }
    // The image's own DHCP has been waited for in vain where the network has no server.
    let waiter = if manager == Manager::Keyfiles {
        "NetworkManager-wait-online.service"
    } else {
        WAIT_ONLINE
    };
    script.text(&format!("systemctl reset-failed {waiter} 2>/dev/null || true\n"));
    plan.before_disks.append(script);
    Ok(())
}

/// Like the boot, this goes on if a link does not come up.
fn activate_profiles(links: &Links<'_>, script: &mut Script) {
    script.text("nmcli connection reload\n");
    // A controller brings up its members, a VLAN needs its parent, and a later profile takes a card from a pattern.
    let mut tops = Vec::from_iter(links.all.iter().filter(|link| links.controller(link).is_none()));
    tops.sort_by_key(|link| {
        (link.pattern().is_none(), !link.is_card(), link.bond.is_none(), link.vlan.is_none())
    });
    for link in tops {
        let patience = if link.optional { "0" } else { "120" };
        let up =
            format!("nmcli --wait {patience} connection up uuid {}", keyfiles::uuid(&link.name));
        // Unasked, NetworkManager would take one of the cards that match, and leave the others their DHCP.
        if link.matching.mac.is_none() && link.kernel_name().is_none() {
            script.text("for link in $(").helper(Helper::LINKS_OF).word(&wanted(link));
            script.text(&format!("); do {up} ifname \"$link\" || true; done\n"));
        } else {
            script.text(&format!("{up} || true\n"));
        }
    }
}
