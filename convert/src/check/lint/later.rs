//! What the rest of a machine may do with a file: use it by its name, edit it, or change its mode or owner.
//!
//! This errs towards "may". Nothing is gathered until a file is in doubt.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use bootstrap_model::Data;

use super::call::{Call, Callee, Word};
use super::view::{File, View};
use crate::target::paths::{ancestors, base_name};

/// Programs that are given a file without making use of it.
#[rustfmt::skip]
const PASSIVE: &[&str] = &["chcon", "chgrp", "chmod", "chown", "ls", "mkdir", "restorecon", "stat", "tee", "touch", "visudo"];
/// Programs that may change what a file holds.
const EDITORS: &[&str] = &["cp", "crontab", "dos2unix", "ed", "patch", "perl", "sed", "tee"];
/// Programs that may change anything about it.
const REPLACERS: &[&str] = &["install", "mv", "rm", "rsync", "setfacl"];
/// The signs of a variable, a pattern or a specifier.
const OPEN: [char; 5] = ['$', '*', '?', '{', '%'];
/// How many directories above a file are looked at.
const DEEPEST: usize = 32;

pub(super) struct Later<'v> {
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    /// How often each word occurs, but for comments, outputs and the operands of passive programs.
    words: OnceCell<HashMap<&'v str, isize>>,
    changes: OnceCell<Changes<'v>>,
}

#[derive(Default)]
struct Changes<'v> {
    content: Operands<'v>,
    owner: Operands<'v>,
    mode: Operands<'v>,
    /// The numbers that `chmod` gives to single paths. Those paths are not in `mode`.
    numbers: HashMap<&'v str, HashSet<u32>>,
}

/// The files that some commands are given.
#[derive(Default)]
struct Operands<'v> {
    paths: HashSet<&'v str>,
    /// Directories with all below them, by their path, or by their name where the path is not known.
    trees: HashSet<&'v str>,
    /// Whether one is only a variable or a pattern.
    has_unknown: bool,
}

impl<'v> Operands<'v> {
    fn add(&mut self, word: &'v str, is_recursive: bool) {
        let (word, name) = (plain(word), base_name(plain(word)));
        match word.find(OPEN) {
            None if word.starts_with('/') && !is_recursive => self.paths.extend([word]),
            None if word.starts_with('/') => self.trees.extend([word]),
            Some(hole) if word.starts_with('/') => {
                self.trees.extend(word[..hole].rsplit_once('/').map(|(directory, _)| directory));
            }
            _ if name.contains(OPEN) || matches!(name, "." | "~") => self.has_unknown = true,
            _ => self.trees.extend([name.trim_start_matches('~')]),
        }
    }
}

impl<'v> Changes<'v> {
    fn add(&mut self, call: &'v Call<'_>) {
        let text =
            |word: &'v Word<'_>| word.as_str().unwrap_or(call.spelling(word).trim_matches('"'));
        call.outputs().for_each(|it| self.content.add(text(it), false));
        if call.callee == Callee::Unread {
            // A script in another language would name `chmod` too.
            let script = call.spelling(&call.words[0]);
            let keeps_modes = script.starts_with("#!") && !script.contains("chmod");
            self.mode.has_unknown |= !keeps_modes;
            return [&mut self.content, &mut self.owner]
                .into_iter()
                .for_each(|it| it.add("*", false));
        }
        // The program may stand behind `find -exec` or `xargs`.
        let mut words = call.words.iter().map(text);
        let changers = [&["chgrp", "chmod", "chown"], EDITORS, REPLACERS];
        let is_changer = |name: &&str| changers.iter().any(|it| it.contains(name));
        let Some(program) = words.by_ref().map(base_name).find(is_changer) else { return };
        let is_recursive =
            words.clone().any(|it| it == "--recursive" || it.starts_with('-') && it.contains('R'));
        let fed = (call.name() == Some("xargs")).then_some("*");
        // `chmod -w` has a mode, and no option.
        let mut operands = words.filter(|it| !it.starts_with('-') || *it == "-w").chain(fed);
        match program {
            "chown" | "chgrp" => operands.skip(1).for_each(|it| self.owner.add(it, is_recursive)),
            "chmod" => {
                let number = operands.next().and_then(|it| u32::from_str_radix(it, 8).ok());
                for path in operands {
                    match number
                        .filter(|_| !is_recursive && path.starts_with('/') && !path.contains(OPEN))
                    {
                        Some(number) => {
                            self.numbers.entry(plain(path)).or_default().extend([number])
                        }
                        None => self.mode.add(path, is_recursive),
                    }
                }
            }
            _ if EDITORS.contains(&program) => operands.for_each(|it| self.content.add(it, false)),
            _ => operands.for_each(|it| self.add_everywhere(it)),
        }
    }

    fn add_everywhere(&mut self, word: &'v str) {
        for operands in [&mut self.content, &mut self.owner, &mut self.mode] {
            operands.add(word, false);
        }
    }
}

impl<'v> Later<'v> {
    pub(super) fn of(view: &'v View<'v>, calls: &'v [Call<'v>]) -> Self {
        Self { view, calls, words: OnceCell::new(), changes: OnceCell::new() }
    }

    /// The scripts, the units, and the files that are wanted.
    fn texts(&self, is_wanted: impl Fn(&&File<'_>) -> bool) -> impl Iterator<Item = &'v str> {
        let View { scripts, units, files, .. } = self.view;
        let units =
            units.iter().flat_map(|it| it.contents.iter().chain(it.dropins.iter().map(|it| &it.1)));
        let files = files.iter().filter(is_wanted).filter_map(File::text);
        scripts.iter().map(|it| &it.text).chain(units).chain(files).map(|it| &*it.body)
    }

    /// Whether any text has one of these `parts`, but for the files whose path starts with `except`.
    pub(super) fn mentions(&self, parts: &[&str], except: &str) -> bool {
        let mut texts = self.texts(|file| !file.path.starts_with(except));
        texts.any(|text| parts.iter().any(|part| text.contains(part)))
    }

    /// Whether one of `programs` is called with an argument that starts like one of `options`.
    pub(super) fn runs(&self, programs: &[&str], options: &[&str]) -> bool {
        let calls =
            self.calls.iter().filter(|it| it.name().is_some_and(|it| programs.contains(&it)));
        let mut arguments = calls.flat_map(Call::arguments).filter_map(Word::as_str);
        arguments.any(|word| options.iter().any(|option| word.starts_with(option)))
    }

    /// Whether any text makes use of this word.
    pub(super) fn says(&self, word: &str) -> bool {
        self.words.get_or_init(|| self.count_words()).get(word).is_some_and(|&count| count > 0)
    }

    fn count_words(&self) -> HashMap<&'v str, isize> {
        let machine = self.view.sections.machine;
        let mut texts = Vec::from_iter(self.texts(|_| true));
        texts.extend(self.view.links.iter().map(|it| it.target));
        texts.extend(
            machine.commands.iter().flat_map(|it| it.environment.values()).map(|it| it.as_str()),
        );
        // A module's settings may name a file, as a source of apt names its key.
        let keys = machine.native.cloud_config.named().chain(machine.native.jinja_config.named());
        for (_, data) in
            keys.filter(|(key, _)| ["ansible", "apt", "rsyslog", "yum_repos"].contains(key))
        {
            add_texts(data, &mut texts);
        }
        let mut counts = HashMap::new();
        let lines =
            texts.iter().flat_map(|it| it.lines()).filter(|it| !it.trim_start().starts_with('#'));
        lines.flat_map(words).for_each(|word| *counts.entry(word).or_default() += 1);
        for call in self.calls {
            let is_passive = call.name().is_some_and(|name| PASSIVE.contains(&name));
            let unused = call.arguments().iter().filter(|_| is_passive).chain(call.outputs());
            let spelt = unused.flat_map(|it| words(call.spelling(it)));
            spelt.for_each(|word| *counts.entry(word).or_default() -= 1);
        }
        counts
    }

    /// Whether something may use the file by its path, its name or a pattern.
    pub(super) fn names(&self, path: &str) -> bool {
        let path = plain(path);
        let (directory, name) = path.rsplit_once('/').unwrap_or_default();
        let extension = name.rfind('.').map(|dot| &name[dot..]);
        let by_extension = |it| [name.into(), format!("*{it}"), format!("{directory}/*{it}")];
        let spellings = [path.into(), format!("{directory}/*")];
        spellings
            .into_iter()
            .chain(extension.into_iter().flat_map(by_extension))
            .any(|it| self.says(&it))
    }

    fn changes(&self) -> &Changes<'v> {
        self.changes.get_or_init(|| {
            let mut changes = Changes::default();
            self.calls.iter().for_each(|call| changes.add(call));
            let tmpfiles = self.view.files.iter().filter(|it| it.path.contains("/tmpfiles.d/"));
            let lines = tmpfiles.filter_map(File::text).flat_map(|it| it.body.lines());
            for (line, path) in lines.filter_map(|it| Some((it, it.split_whitespace().nth(1)?))) {
                changes.owner.add(path, line.starts_with('Z'));
                changes.mode.add(path, line.starts_with('Z'));
            }
            changes
        })
    }

    /// Whether a command may change what the file holds.
    pub(super) fn edits(&self, path: &str) -> bool {
        self.may_reach(&self.changes().content, path)
    }

    /// Whether a command may give the path another owner or group.
    pub(super) fn changes_owner(&self, path: &str) -> bool {
        self.may_reach(&self.changes().owner, path)
    }

    /// Whether a command may give the path a mode that is not `is_wrong`.
    pub(super) fn mends_mode(&self, path: &str, is_wrong: impl Fn(u32) -> bool) -> bool {
        let numbers = self.changes().numbers.get(plain(path));
        numbers.is_some_and(|it| it.len() > 1 || it.iter().any(|&mode| !is_wrong(mode)))
            || self.may_reach(&self.changes().mode, path)
    }

    /// A variable, or the `{}` of `find`, is taken to stand for a home or for something that is spelt out elsewhere.
    fn may_reach(&self, operands: &Operands<'_>, path: &str) -> bool {
        let Operands { paths, trees, has_unknown } = operands;
        let path = plain(path);
        let is_spelt =
            || self.names(path) || ancestors(path).take(3).any(|it| it != "/etc" && self.says(it));
        paths.contains(path)
            || ancestors(path)
                .take(DEEPEST)
                .any(|it| trees.contains(it) || trees.contains(base_name(it)))
            || *has_unknown && (path.starts_with("/home/") || is_spelt())
    }
}

fn add_texts<'d>(data: &'d Data, texts: &mut Vec<&'d str>) {
    match data {
        Data::Text(text) => texts.push(text),
        Data::List(items) => items.iter().for_each(|it| add_texts(it, texts)),
        Data::Map(section) => section.0.iter().for_each(|(_, it)| add_texts(it, texts)),
        _ => {}
    }
}

/// The words of a line of any language. A path that is relative or has a variable is known by its last part.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let all = line.split(|it: char| it.is_whitespace() || "\"'`()[]<>=,:;&|\\".contains(it));
    let all = all.map(|word| plain(word.trim_start_matches('-'))).filter(|it| !it.is_empty());
    all.map(
        |word| if word.starts_with('/') && !word.contains('$') { word } else { base_name(word) },
    )
}

/// The path without a final slash, and with a home where most systems have it.
pub(super) fn plain(path: &str) -> &str {
    let path = path.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(path);
    path.strip_prefix("/var").filter(|it| it.starts_with("/home/")).unwrap_or(path)
}
