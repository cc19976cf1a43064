//! What a boot image keeps of this crate's tables.

use runtime::Vm;
use runtime::arena::Arena;

use crate::constraints::{self, SavedConstraint};
use crate::loaders::Counts;
use crate::modules::{self, SavedModules};

pub struct SavedLoaders {
    counts: Counts,
    modules: SavedModules,
    constraints: &'static [SavedConstraint],
}

impl SavedLoaders {
    pub fn of(vm: &Vm, image: &Arena) -> Self {
        Self {
            counts: Counts::clone(&vm.extension()),
            modules: modules::save(vm, image),
            constraints: constraints::save(vm, image),
        }
    }

    pub fn restore(&self, vm: &Vm) {
        vm.extension::<Counts>().continue_from(&self.counts);
        self.modules.restore(vm);
        constraints::restore(vm, self.constraints);
    }
}
