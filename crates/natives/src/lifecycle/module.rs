//! `java.lang.Module`.

use classfile::Name;
use loader::modules::{self, Declaration};
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, natives, string};

use super::internal_name;

pub const NATIVES: &[Native] = natives! {
    "defineModule0" => define_module,
    "addExportsToAll0" => |t: &Thread, module: Handle, package: Handle| {
        modules::export_to_all(t, module, Name::new(&internal_name(t, package)))
    },
    // The loader asks `Module` itself about readability and qualified exports, so it need not be told.
    "addReads0" => |_: &Thread, _: Handle, _: Option<Handle>| (),
    "addExports0" => |_: &Thread, _: Handle, _: Handle, _: Handle| (),
    "addExportsToAllUnnamed0" => |_: &Thread, _: Handle, _: Handle| (),
};

fn define_module(
    t: &Thread,
    module: Handle,
    is_open: bool,
    version: Option<Handle>,
    location: Option<Handle>,
    packages: Option<Handle>,
) -> JResult<()> {
    let [version, location] =
        [version, location].map(|text| text.map_or_else(String::new, |it| string::to_rust(t, it)));
    let names =
        packages.into_iter().flat_map(|array| (0..array.length(t)).filter_map(move |index| array.element(t, index)));
    let packages: Vec<_> = names.map(|name| internal_name(t, name)).collect();
    modules::define(t, Declaration { module, is_open, version: &version, location: &location, packages: &packages })
}
