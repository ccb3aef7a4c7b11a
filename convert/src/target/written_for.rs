//! The engine and system that an input says it is for.

use super::{Engine, Os, Target};

/// What an input's author had in mind, as far as its format tells. A model file is for any target.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct WrittenFor {
    pub(crate) engine: Option<Engine>,
    pub(crate) os: Option<&'static Os>,
}

impl WrittenFor {
    /// Whether `target` has another engine or another system.
    pub(crate) fn is_converted_for(self, target: &Target) -> bool {
        self.engine.is_some_and(|engine| engine != target.engine)
            || self.os.zip(target.os.as_ref()).is_some_and(|(own, os)| own.base != os.base)
    }

    /// What all of several layers are for, as far as those that tell agree.
    pub(crate) fn all(layers: impl Iterator<Item = Self> + Clone) -> Self {
        fn agreed<T: PartialEq>(mut told: impl Iterator<Item = T>) -> Option<T> {
            told.next().filter(|first| told.all(|other| other == *first))
        }
        let engine = agreed(layers.clone().filter_map(|layer| layer.engine));
        Self { engine, os: engine.and(agreed(layers.filter_map(|layer| layer.os))) }
    }
}

impl From<Engine> for WrittenFor {
    fn from(engine: Engine) -> Self {
        Self { engine: Some(engine), os: None }
    }
}
