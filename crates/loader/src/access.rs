//! Whether a class or interface is accessible (JVMS 5.4.4). Loading needs this for supertypes, and linking for the rest.

use runtime::class::Traits;
use runtime::{ClassRef, JResult, Thread, throw};

use crate::modules;
use crate::place::Place;

pub(crate) enum Denial {
    NotPublic,
    /// With a sentence that says which module stands in the way.
    ByModule(String),
}

/// Why the class or interface `target` is not accessible from `from`, if it is not.
pub(crate) fn denial(t: &Thread, from: Place, target: ClassRef) -> JResult<Option<Denial>> {
    if !target.flags.is_public() {
        return Ok((!from.shares_package_with(target)).then_some(Denial::NotPublic));
    }
    let to = Place::of(t, target);
    let (Some(source), Some(destination)) = (from.module, to.module) else { return Ok(None) };
    if source.is(t, destination) {
        return Ok(None);
    }
    let is_readable = modules::can_read(t, source, destination)?;
    if is_readable && modules::exports(t, destination, target, source)? {
        return Ok(None);
    }
    let [source, destination] = [source, destination].map(|module| modules::identify(t, module));
    let reason = match is_readable {
        false => format!("{source} does not read {destination}"),
        true => format!("{destination} does not export {} to {source}", target.name.package().external()),
    };
    let sentence = format!("class {from} (in {source}) cannot access class {to} (in {destination}) because {reason}");
    Ok(Some(Denial::ByModule(sentence)))
}

/// Throws `IllegalAccessError` unless `target` is accessible to `from`. An array is as accessible as its elements.
pub fn check_class(t: &Thread, from: ClassRef, target: ClassRef) -> JResult<()> {
    let target = target.element();
    if target == from || target.is_primitive() || from.has(Traits::UNCHECKED) {
        return Ok(());
    }
    t.scope(|| match denial(t, Place::of(t, from), target)? {
        None => Ok(()),
        Some(Denial::ByModule(sentence)) => Err(throw::illegal_access(t, sentence)),
        Some(Denial::NotPublic) => {
            let places = Place::of(t, target).describe_with(t, Place::of(t, from));
            Err(throw::illegal_access(t, format_args!("failed to access class {target} from class {from} ({places})")))
        }
    })
}
