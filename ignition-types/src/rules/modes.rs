//! Modes that were written as if JSON had octal numbers.

use bootstrap_document::{code, mode, path};

use crate::{Config, Finding, Findings};

impl Config {
    /// Warns of each mode whose digits were surely meant as octal, such as `644` for 420. Ignition
    /// takes these without a word, so they are no part of [`Self::validate`].
    ///
    /// ```
    /// let json = r#"{"ignition": {"version": "3.4.0"}, "storage": {"files": [{"path": "/a", "mode": 440}]}}"#;
    /// let warnings = ignition_types::Config::parse(json)?.value.misread_modes();
    /// assert_eq!(warnings[0].help.as_deref(), Some("write `288`, which is 0440"));
    /// # Ok::<(), ignition_types::Findings>(())
    /// ```
    pub fn misread_modes(&self) -> Findings {
        let files = self.storage.files.iter().map(|file| ("files", file.mode));
        let directories = self.storage.directories.iter().map(|it| ("directories", it.mode));
        let all = files.enumerate().chain(directories.enumerate());
        all.filter_map(|(index, (list, given))| {
            let number = given?.bits();
            let meant = mode::meant_as_octal(number)?;
            let at = path!["storage", list, index, "mode"];
            let message = format!("JSON has modes in decimal, so the mode would be 0{number:o}");
            let finding = Finding::warning(code::MISREAD_VALUE, at, message);
            Some(finding.help(format!("write `{meant}`, which is 0{number}")))
        })
        .collect()
    }
}
