//! Drives `tests/rig/cluster`, which boots Kubernetes nodes on a network of their own. It needs root.
//!
//! Each process of that script lasts until its standard input ends. So nothing outlives a test,
//! whether the test passes, panics or is killed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::repository;
use crate::rig::Engine;

/// How long any one condition may take. On an idle host, none takes a minute.
const PATIENCE: Duration = Duration::from_secs(600);

/// A network that reaches only its own nodes.
#[derive(Debug)]
pub struct Network {
    process: Child,
    kubernetes: &'static str,
}

/// A running guest. If it is dropped by a panic, it prints its logs.
#[derive(Debug)]
pub struct Node {
    /// The engine that provisions it.
    pub engine: Engine,
    number: u8,
    process: Child,
    console: File,
    _user_data: File,
}

fn script() -> Command {
    Command::new(repository("tests/rig/cluster"))
}

/// The script, for a command that lasts until its standard input ends. It has a process group of
/// its own, so that it can still clean up after the test's whole group is killed.
fn lasting_script() -> Command {
    let mut command = script();
    command.stdin(Stdio::piped()).process_group(0);
    command
}

/// The IPv4 address of the node with this number.
pub fn address(number: u8) -> String {
    format!("192.0.2.1{number}")
}

impl Network {
    /// A network for nodes with a release of Kubernetes such as `1.34.3`, which is installed if need be.
    pub fn new(kubernetes: &'static str) -> Self {
        let setup = script().arg("setup").env("RIG_KUBERNETES", kubernetes).output();
        let setup = setup.expect("the rig");
        assert!(setup.status.success(), "{}", String::from_utf8_lossy(&setup.stderr));

        let process = lasting_script().arg("network").stdout(Stdio::piped()).spawn();
        let mut network = Self { process: process.expect("the rig"), kubernetes };
        // The script prints a line once the bridge is there.
        let said = BufReader::new(network.process.stdout.take().expect("a pipe")).lines().next();
        assert!(said.is_some_and(|line| line.is_ok()), "no network came up");
        network
    }

    /// Starts to provision and boot node `number`, from 1 to 9. `settings` are the rig's `RIG_*` variables.
    pub fn start(
        &self,
        number: u8,
        engine: Engine,
        user_data: &[u8],
        settings: &[(&str, &str)],
    ) -> Node {
        // These files have no name, so that an interrupt leaves no key behind.
        let [mut input, console] = [(); 2].map(|()| tempfile::tempfile().expect("a scratch file"));
        input.write_all(user_data).expect("space for the user-data");
        let process = lasting_script()
            .args(["node", &self.process.id().to_string(), &number.to_string(), engine.name()])
            .arg(format!("/proc/{}/fd/{}", process::id(), input.as_raw_fd()))
            .env("RIG_KUBERNETES", self.kubernetes)
            .envs(settings.iter().copied())
            .stdout(console.try_clone().expect("a descriptor"))
            .stderr(console.try_clone().expect("a descriptor"))
            .spawn();
        Node { engine, number, process: process.expect("the rig"), console, _user_data: input }
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        // `wait` first closes the standard input.
        let _ = self.process.wait();
    }
}

impl Node {
    /// Runs a shell command as the guest's root. It gives the output, or all that a failure printed.
    pub fn try_run(&self, command: &str) -> Result<String, String> {
        let done =
            script().args(["on", &self.process.id().to_string(), "sh", "-ec", command]).output();
        let done = done.expect("the rig");
        let [output, errors] = [&done.stdout, &done.stderr].map(|it| String::from_utf8_lossy(it));
        match done.status.success() {
            true => Ok(output.into_owned()),
            false => Err(format!("`{command}` ended with {}: {output}{errors}", done.status)),
        }
    }

    /// The output of a shell command that has to succeed.
    #[track_caller]
    pub fn run(&self, command: &str) -> String {
        match self.try_run(command) {
            Ok(output) => output,
            Err(said) => panic!("on node {}, {said}", self.number),
        }
    }

    /// Tries `condition` until it gives a value. Panics with its last objection if that takes too
    /// long, or if the node stops.
    #[track_caller]
    pub fn wait_for<T>(
        &mut self,
        what: &str,
        mut condition: impl FnMut(&Self) -> Result<T, String>,
    ) -> T {
        let start = Instant::now();
        loop {
            let objection = match condition(self) {
                Ok(value) => return value,
                Err(objection) => objection,
            };
            let has_stopped = self.process.try_wait().expect("a child process").is_some();
            assert!(!has_stopped, "node {} stopped before {what}", self.number);
            assert!(
                start.elapsed() < PATIENCE,
                "node {} never had {what}: {objection}",
                self.number
            );
            thread::sleep(Duration::from_secs(1));
        }
    }

    /// Waits until systemd has done all the jobs of a boot, well or badly, and gives that boot's ID.
    #[track_caller]
    pub fn wait_for_boot(&mut self) -> String {
        self.wait_for("the end of its boot", Self::finished_boot)
    }

    /// Asks the guest to reboot, waits as [`wait_for_boot`](Self::wait_for_boot) does, and gives the new boot's ID.
    #[track_caller]
    pub fn reboot(&mut self) -> String {
        let old = self.wait_for_boot();
        // The shutdown may end this command before it can succeed.
        let asked = self.try_run("systemctl reboot");
        self.wait_for("a new boot", |node| match node.finished_boot()? {
            new if new == old => Err(format!("the old boot goes on after {asked:?}")),
            new => Ok(new),
        })
    }

    fn finished_boot(&self) -> Result<String, String> {
        let said = self
            .try_run("cat /proc/sys/kernel/random/boot_id; systemctl is-system-running || true")?;
        match said.trim().split_once('\n') {
            Some((id, "running" | "degraded")) => Ok(id.into()),
            _ => Err(said),
        }
    }

    fn print_logs(&mut self) -> std::io::Result<()> {
        let guest = script().args(["logs", &self.process.id().to_string()]).output()?;
        let mut logs = Vec::new();
        self.console.rewind()?;
        self.console.read_to_end(&mut logs)?;
        logs.extend([guest.stdout, guest.stderr].concat());
        let logs = String::from_utf8_lossy(&logs);
        eprintln!("\n======== Node {}, under {}\n{logs}", self.number, self.engine.name());
        Ok(())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if thread::panicking()
            && let Err(error) = self.print_logs()
        {
            eprintln!("the logs of node {} cannot be read: {error}", self.number);
        }
        let _ = self.process.wait();
    }
}
