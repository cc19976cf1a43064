//! `SystemProps.Raw.platformProperties`: the system properties that come from the machine, the user and the locale.

use std::ffi::CStr;
use std::io::IsTerminal;

use nix::unistd::{Uid, User};
use runtime::native::Native;
use runtime::{Handle, JResult, Thread, Vm, call, natives, new, string, throw};

pub(super) const NATIVES: &[Native] = natives! { "platformProperties" => raw_properties };

/// The locale that the environment names, or "C" if the machine lacks any part of it.
pub(super) struct Locale {
    pub encoding: String,
    messages: String,
    formats: String,
}

impl Default for Locale {
    fn default() -> Self {
        // Each category is a file to load. Where all have one name, one of them speaks for the rest.
        let is_mixed =
            std::env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(b"LC_") && name != "LC_ALL");
        let categories = if is_mixed { libc::LC_ALL_MASK } else { libc::LC_CTYPE_MASK };
        // SAFETY: the locale is used only before it is freed. Unlike `setlocale`, this leaves the process's own alone.
        let encoding = unsafe {
            let locale = libc::newlocale(categories, c"".as_ptr(), std::ptr::null_mut());
            (!locale.is_null()).then(|| {
                let encoding =
                    CStr::from_ptr(libc::nl_langinfo_l(libc::CODESET, locale)).to_string_lossy().into_owned();
                libc::freelocale(locale);
                encoding
            })
        };
        let name = |category| {
            let variables = ["LC_ALL", category, "LANG"].into_iter().filter(|_| encoding.is_some());
            variables.filter_map(|it| std::env::var(it).ok()).find(|it| !it.is_empty()).unwrap_or_else(|| "C".into())
        };
        let (messages, formats) = (name("LC_MESSAGES"), name("LC_CTYPE"));
        let encoding = match encoding.as_deref() {
            None => "ANSI_X3.4-1968",
            Some("EUC-JP") => "EUC-JP-LINUX",
            Some(other) => other,
        };
        Self { encoding: encoding.into(), messages, formats }
    }
}

/// The language, script, country and variant of a locale named `language_COUNTRY.encoding@modifier`.
fn locale_parts(name: &str) -> [Option<&str>; 4] {
    let name = if matches!(name, "C" | "POSIX") { "en_US" } else { name };
    let (name, modifier) = name.split_once('@').unwrap_or((name, ""));
    let name = name.split_once('.').map_or(name, |(name, _)| name);
    let (language, country) =
        name.split_once('_').map_or((name, None), |(language, country)| (language, Some(country)));
    let script = match modifier {
        "arabic" => Some("Arab"),
        "cyrillic" | "Cyrl" => Some("Cyrl"),
        "devanagari" => Some("Deva"),
        "latin" | "iqtelif" | "Latn" => Some("Latn"),
        _ => None,
    };
    let variant = match modifier {
        "nynorsk" => Some("NY"),
        "valencia" => Some("valencia"),
        _ => None,
    };
    [Some(if language == "C" { "en" } else { language }), script, country, variant]
}

/// Text of the host, as the JDK would decode it. Encodings other than these two are taken as UTF-8.
fn decode(bytes: &[u8], encoding: &str) -> String {
    match encoding {
        "ANSI_X3.4-1968" => bytes.iter().map(|&it| if it.is_ascii() { it.into() } else { '\u{fffd}' }).collect(),
        "ISO-8859-1" => bytes.iter().copied().map(char::from).collect(),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// The properties of every release, each under the name that `SystemProps.Raw` has for its index.
pub fn platform_properties(vm: &Vm) -> std::io::Result<Vec<(String, String)>> {
    let locale = vm.extension::<Locale>();
    let encoding = locale.encoding.as_str();
    let host_text = |text: &std::ffi::OsStr| decode(text.as_encoded_bytes(), encoding);
    let user = User::from_uid(Uid::current()).ok().flatten();
    let mut home = user.as_ref().map(|user| user.dir.clone().into_os_string());
    if vm.options.release > 17 && home.as_ref().is_none_or(|home| home.len() < 2) {
        home = std::env::var_os("HOME").filter(|home| !home.is_empty());
    }
    let system = rustix::system::uname();
    let architecture = if cfg!(target_arch = "x86_64") { "amd64" } else { std::env::consts::ARCH };

    let mut properties = Vec::new();
    let mut put = |name: &str, value: &str| properties.push((name.to_owned(), value.to_owned()));
    put("os_name", &system.sysname().to_string_lossy());
    put("os_version", &system.release().to_string_lossy());
    put("os_arch", architecture);
    put("sun_arch_data_model", "64");
    put("sun_cpu_endian", "little");
    put("sun_io_unicode_encoding", "UnicodeLittle");
    put("file_separator", "/");
    put("path_separator", ":");
    put("line_separator", "\n");
    put("java_io_tmpdir", "/tmp");
    put("user_name", &user.map_or("?".into(), |user| host_text(user.name.as_ref())));
    put("user_home", &home.map_or("?".into(), |home| host_text(&home)));
    put("user_dir", &host_text(std::env::current_dir()?.as_os_str()));
    ["file_encoding", "native_encoding", "sun_jnu_encoding"].into_iter().for_each(|name| put(name, encoding));
    // Later releases fall back on the native encoding by themselves.
    let terminals = [
        ("sun_stdout_encoding", std::io::stdout().is_terminal()),
        ("sun_stderr_encoding", std::io::stderr().is_terminal()),
    ];
    terminals.into_iter().filter(|&(_, is_terminal)| is_terminal).for_each(|(name, _)| put(name, encoding));
    for (category, name) in [("display", &locale.messages), ("format", &locale.formats)] {
        for (part, value) in ["language", "script", "country", "variant"].into_iter().zip(locale_parts(name)) {
            value.into_iter().for_each(|value| put(&format!("{category}_{part}"), value));
        }
    }
    Ok(properties)
}

fn raw_properties(t: &Thread) -> JResult<Handle> {
    let properties = platform_properties(t.vm()).map_err(|_| {
        throw::new(t, "java/lang/Error", "Properties init: Could not determine current working directory.")
    })?;
    let raw = call::boot_class(t, "jdk/internal/util/SystemProps$Raw")?;
    let constant = |name: &str| Some(raw.mirror(t).get_at::<i32>(t, raw.field_named(name)?.offset as usize) as usize);
    let array = new::array(t, call::boot_class(t, "[Ljava/lang/String;")?, constant("FIXED_LENGTH").unwrap_or(0))?;
    for (name, value) in properties {
        if let Some(index) = constant(&format!("_{name}_NDX")) {
            array.set_element(t, index, string::new(t, &value)?);
        }
    }
    Ok(array)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locale_names_split_as_in_the_jdk() {
        assert_eq!(locale_parts("POSIX"), [Some("en"), None, Some("US"), None]);
        assert_eq!(locale_parts("C.UTF-8"), [Some("en"), None, None, None]);
        assert_eq!(locale_parts("de_AT.UTF-8@euro"), [Some("de"), None, Some("AT"), None]);
        assert_eq!(locale_parts("sr_RS@latin"), [Some("sr"), Some("Latn"), Some("RS"), None]);
    }
}
