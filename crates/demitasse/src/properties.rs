//! The system properties that the VM hands to the JDK. The platform's own come from a native method.

use crate::Config;
use crate::jdk::Jdk;

const SYSTEM_LIBRARIES: &str = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";

const DEFAULTS: usize = 12;

/// The part of a result of [`of`] that the settings decided.
pub fn beyond_defaults(properties: &[(String, String)]) -> &[(String, String)] {
    &properties[DEFAULTS..]
}

/// Defaults, then the user's properties, then those that the user cannot change.
pub fn of(config: &Config, jdk: &Jdk) -> Vec<(String, String)> {
    let home = jdk.home.to_string_lossy();
    let library_path = std::env::var("LD_LIBRARY_PATH").map(|path| path + ":").unwrap_or_default() + SYSTEM_LIBRARIES;
    let defaults: [_; DEFAULTS] = [
        ("java.home", &*home),
        ("java.class.path", &config.class_path),
        ("java.library.path", &library_path),
        ("sun.boot.library.path", &format!("{home}/lib")),
        ("java.vm.specification.name", "Java Virtual Machine Specification"),
        ("java.vm.specification.vendor", "Oracle Corporation"),
        ("java.vm.specification.version", &jdk.release.to_string()),
        ("java.vm.name", "Demitasse"),
        ("java.vm.vendor", "Demitasse"),
        ("java.vm.version", env!("CARGO_PKG_VERSION")),
        ("java.vm.info", "interpreted mode"),
        ("jdk.debug", "release"),
    ];
    let mut properties = Vec::from(defaults.map(|(key, value)| (key.to_owned(), value.to_owned())));
    properties.extend_from_slice(&config.properties);

    let modules = &config.modules;
    let boot_class_path: Vec<_> = config.boot_class_path.iter().map(|entry| entry.to_string_lossy()).collect();
    let single = [
        ("jdk.module.path", modules.module_path.clone()),
        ("jdk.module.upgrade.path", modules.upgrade_module_path.clone()),
        ("jdk.module.limitmods", modules.limit_modules.clone()),
        ("jdk.module.illegal.native.access", modules.illegal_native_access.clone()),
        ("jdk.module.showModuleResolution", modules.show_module_resolution.then(|| "true".into())),
        ("jdk.boot.class.path.append", (!boot_class_path.is_empty()).then(|| boot_class_path.join(":"))),
        ("sun.nio.MaxDirectMemorySize", config.max_direct_bytes.map(|bytes| bytes.to_string())),
    ];
    properties.extend(single.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
    let numbered = [
        ("addmods", &modules.add_modules),
        ("addreads", &modules.add_reads),
        ("addexports", &modules.add_exports),
        ("addopens", &modules.add_opens),
        ("patch", &modules.patch_module),
        ("enable.native.access", &modules.enable_native_access),
    ];
    for (option, values) in numbered {
        properties.extend((0..).zip(values).map(|(n, value)| (format!("jdk.module.{option}.{n}"), value.clone())));
    }
    properties
}
