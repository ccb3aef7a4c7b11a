//! A system's description, a platform's, and then a model file that is rendered for the two.
#![no_main]

use bootstrap_convert::{Input, Os, Platform, ReadOptions, Source, Target};
use firstboot_fuzz::{check_refusal, check_rendering, files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut texts = files(bytes).map(String::from_utf8_lossy);
    let [os, platform, model] = [(); 3].map(|()| texts.next().unwrap_or_default());
    let Ok(os) = Os::from_yaml(&os).inspect_err(check_refusal) else { return };
    let Ok(platform) = Platform::from_yaml(&platform).inspect_err(check_refusal) else { return };
    let target = Target::for_os(os.value).platform(platform.value);
    let input = Input::read_for(&[Source::new("model", &*model)], &ReadOptions::new(), &target);
    check_rendering(input.and_then(|input| input.render(&target)));
});
