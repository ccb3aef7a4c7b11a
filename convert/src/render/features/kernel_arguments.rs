//! The kernel's command line, which only Ignition changes.

use bootstrap_document::path;
use bootstrap_model::{KernelArgument, KernelArguments};

use crate::Engine;
use crate::render::plan::{Origin, Plan, distinct};

const FIELD: &str = "kernelArguments";

pub(super) fn lower(arguments: &KernelArguments, plan: &mut Plan<'_>) {
    if *arguments == KernelArguments::default() {
        return;
    }
    if plan.target.engine == Engine::CloudInit {
        let message = "cloud-init cannot change the kernel's arguments";
        let help = "build them into the image, or change the boot loader in a command that ends in `reboot`";
        return plan.findings.unsupported(path![FIELD], message, help);
    }
    if let Some(os) = plan.target.os.as_ref().filter(|os| !os.has_kernel_arguments) {
        let message = format!("the Ignition of {} cannot change the kernel's arguments", os.name);
        plan.findings.unsupported(path![FIELD], message, "build them into the image");
    }
    let words = |list: &[KernelArgument]| distinct(list.iter().map(ToString::to_string));
    plan.ignition.kernel_arguments.should_exist = words(&arguments.present);
    plan.ignition.kernel_arguments.should_not_exist = words(&arguments.absent);
    plan.ignition_origins.push(("kernelArguments", Origin::Field(FIELD)));
}
