//! Making the run-time form of a class that has passed every check. Past [`make_room`], nothing fails or collects.

use std::cell::OnceCell;
use std::rc::Rc;

use classfile::{AccessFlags, BasicType, ClassFile, FieldType, Member, Name};
use heap::{ClassId, Hold, Kind, Ref, ReferenceFields, Softs, Strength, layout as offsets};
use runtime::class::{Members, Traits};
use runtime::gc::{self, Cause, Extent};
use runtime::known::Known;
use runtime::{Class, ClassKind, ClassRef, Field, JResult, LoaderData, LoaderId, Method, State, Thread, Vm, throw};
use smallvec::SmallVec;

use crate::layout::{self, Slot, Slots};
use crate::loaders::{self, Counts};
use crate::place::Place;
use crate::supertypes::Supertypes;
use crate::{Definition, mirror, overlay};

const RETURN: u8 = 0xb1;
/// Ids that only the bootstrap loader's classes may take, so that running out of the others can be reported.
const SPARE_IDS: usize = 1 << 12;

pub(crate) fn estimated_bytes(file: &ClassFile) -> usize {
    size_of::<Class>()
        + file.bytes().len()
        + size_of_val(file.pool_offsets())
        + file.fields().len() * size_of::<Field>()
        + file.methods().len() * size_of::<Method>()
}

/// Makes sure of `bytes` of metadata, a class id and a mirror, by unloading other classes if need be.
pub(crate) fn make_room(t: &Thread, bytes: usize, can_unload: bool) -> JResult<()> {
    gc::reserve_metadata(t, bytes, can_unload)?;
    let counts = t.vm().extension::<Counts>();
    let shortage = || match () {
        () if counts.ids.get() + if can_unload { SPARE_IDS } else { 1 } >= Vm::MAX_CLASSES => {
            Some("Compressed class space")
        }
        () if can_unload && t.heap().free_bytes() == 0 => Some("Java heap space"),
        () => None,
    };
    if shortage().is_some() {
        gc::collect(t, Cause::Metadata, Extent::Full(Softs::Clear));
    }
    shortage().map_or(Ok(()), |what| Err(throw::out_of_memory(t, what)))
}

/// A class with no supertypes, members or mirror yet.
pub(crate) fn blank(vm: &Vm, home: &LoaderData, id: ClassId, name: runtime::Name, kind: ClassKind) -> Class {
    Class {
        id,
        name,
        flags: AccessFlags::empty(),
        traits: Traits::empty(),
        kind,
        loader: home.id,
        home: home.id,
        owner: home.owner,
        superclass: None,
        interfaces: &[],
        all_interfaces: &[],
        fields_end: offsets::FIELDS as u32,
        members: OnceCell::new(),
        mirror: vm.heap.anchor(Ref::NULL, Hold::By(home.owner)),
        state: State::Loaded.into(),
        resolved: OnceCell::new(),
        array_class: OnceCell::new(),
        nest_host: OnceCell::new(),
    }
}

/// Makes a class known to the VM, and gives it its mirror. Those before `Class` itself get theirs later.
pub(crate) fn publish(vm: &Vm, class: ClassRef) {
    vm.add_class(class);
    vm.extension::<Counts>().ids.update(|ids| ids + 1);
    if class.loader == LoaderId::BOOT {
        let known = &vm.known;
        known.note(class);
        if known.reference.is(class) {
            let fields = ReferenceFields { referent: known.reference_referent.get(), next: known.reference_next.get() };
            vm.heap.set_reference_fields(fields);
        }
    }
    if vm.known.class.if_loaded().is_some() {
        mirror::make(vm, class);
    }
}

/// A class file that lasts as long as `home`. The JDK's own are used in place.
pub(crate) fn keep_file(vm: &Vm, home: &LoaderData, file: &ClassFile) -> ClassFile<'static> {
    let bytes = crate::image(vm).lasting(file.bytes()).unwrap_or_else(|| home.arena.copy(file.bytes()));
    file.relocate(bytes, home.arena.copy(file.pool_offsets()))
}

pub(crate) fn declared(
    t: &Thread,
    definition: Definition,
    place: Place,
    file: &ClassFile,
    &Supertypes { superclass, ref interfaces }: &Supertypes,
    traits: Traits,
) -> ClassRef {
    let (vm, known, loader) = (t.vm(), t.known(), definition.loader);
    let home = home_for(t, definition);
    let file = keep_file(vm, &home, file);
    let serial = vm.extension::<Counts>().loaded.get() + 1;
    vm.extension::<Counts>().loaded.set(serial);
    let name = match definition.hidden {
        Some(_) => Name::new(home.arena.copy(&[place.name.bytes(), format!("+{serial:#018x}").as_bytes()].concat())),
        // With a copy, finding a class of the JDK maps none of its file.
        None => Name::new(home.arena.copy(file.name().bytes())),
    };
    let boot_name = if loader == LoaderId::BOOT { name.bytes() } else { b"" };

    let fields = fields_of(&home, &file, boot_name);
    let (kind, fields_start) = shape_of(vm, boot_name, superclass);
    let slot = |it: &Member| Slot {
        basic_type: FieldType::new(it.descriptor).basic_type(),
        is_static: it.flags.is_static(),
        offset: 0,
    };
    let mut slots: Slots = fields.iter().map(slot).collect();
    let fields_end = layout::place_instance_fields(&mut slots, fields_start);
    let size = fields_end.next_multiple_of(offsets::GRANULE as u32);
    // Of the classes that precede `Class`, only `Class` itself has static fields.
    layout::place_static_fields(&mut slots, known.class.if_loaded().map_or(size, |class| class.instance_size() as u32));
    let id = vm.heap.add_shape(kind, size, strong_references(vm, superclass, &slots, kind), home.owner);

    let all_interfaces = all_interfaces(&home, superclass, interfaces);
    let class = home.arena.keep(Class {
        flags: file.flags(),
        traits: traits | derived_traits(vm, &file, superclass, all_interfaces),
        loader,
        superclass,
        interfaces: home.arena.copy(interfaces),
        all_interfaces,
        fields_end,
        ..blank(vm, &home, id, name, ClassKind::Declared(file))
    });
    class.members.get_or_init(|| members(vm, &home, class, &file, &fields, &slots));
    publish(vm, class);

    if let Some(mirror) = t.anchored(class.mirror) {
        mirror.set(t, &known.class_module, place.module);
        mirror.set(t, &known.class_protection_domain, definition.protection_domain);
        mirror.set(t, &known.class_data, definition.hidden.and_then(|hidden| hidden.class_data));
    }
    if let Some(hidden) = definition.hidden {
        loaders::depend_on(vm, &home, class.nest_host.get_or_init(|| hidden.nest_host.unwrap_or(class)));
    }
    class
}

/// The defining loader, or for a hidden class that is not strong, a home of its own that keeps that loader alive.
fn home_for(t: &Thread, definition: Definition) -> Rc<LoaderData> {
    let loader = t.vm().loader(definition.loader);
    if definition.hidden.is_none_or(|hidden| hidden.strong) {
        return loader;
    }
    let owner = t.heap().add_owner();
    t.vm().add_loader(owner, loader.object(t).map(|object| t.heap().anchor(t.raw(object), Hold::By(owner))))
}

/// The declared fields, and then those that the VM injects.
fn fields_of(home: &LoaderData, file: &ClassFile<'static>, boot_name: &[u8]) -> SmallVec<[Member<'static>; 16]> {
    let mut fields: SmallVec<[Member; 16]> = file.fields().collect();
    for (name, descriptor) in Known::injected_fields(boot_name) {
        if fields.iter().all(|field| field.name != name) {
            let [name, descriptor] = [name, descriptor].map(|text| Name::new(home.arena.copy(text.bytes())));
            fields.push(Member { flags: AccessFlags::PRIVATE, name, descriptor, attributes: file.attributes() });
        }
    }
    fields
}

/// What the collector must know of instances, and where the class's own fields start.
fn shape_of(vm: &Vm, boot_name: &[u8], superclass: Option<ClassRef>) -> (Kind, u32) {
    let Some(superclass) = superclass else { return (Kind::Instance, offsets::FIELDS as u32) };
    let start = superclass.fields_end;
    match boot_name {
        b"java/lang/Class" => (Kind::Mirror, offsets::MIRROR_FIELDS as u32),
        b"java/lang/ClassLoader" => (Kind::Loader, offsets::LOADER_FIELDS as u32),
        b"java/lang/ref/SoftReference" => (Kind::Reference(Strength::Soft), start),
        b"java/lang/ref/WeakReference" => (Kind::Reference(Strength::Weak), start),
        b"java/lang/ref/FinalReference" => (Kind::Reference(Strength::Final), start),
        b"java/lang/ref/PhantomReference" => (Kind::Reference(Strength::Phantom), start),
        _ => (vm.heap.shape(superclass.id).kind, start),
    }
}

/// The offsets of the references in an instance, without the referent of a reference object.
fn strong_references(vm: &Vm, superclass: Option<ClassRef>, slots: &[Slot], kind: Kind) -> impl Iterator<Item = u32> {
    let referent = matches!(kind, Kind::Reference(_)).then(|| vm.known.reference_referent.get() as u32);
    let inherited = superclass.into_iter().flat_map(Class::ancestry).flat_map(Class::fields);
    let inherited =
        inherited.map(|it| Slot { basic_type: it.basic_type, is_static: it.is_static(), offset: it.offset });
    let references =
        inherited.chain(slots.iter().copied()).filter(|it| !it.is_static && it.basic_type == BasicType::Reference);
    references.map(|slot| slot.offset).filter(move |&offset| Some(offset) != referent)
}

fn all_interfaces(home: &LoaderData, superclass: Option<ClassRef>, direct: &[ClassRef]) -> &'static [ClassRef] {
    let inherited = superclass.map_or(&[][..], |superclass| superclass.all_interfaces);
    let mut all = SmallVec::<[ClassRef; 32]>::from_slice(inherited);
    for interface in direct.iter().flat_map(|it| it.all_interfaces.iter().chain([it])) {
        if !all.contains(interface) {
            all.push(interface);
        }
    }
    if all.len() == inherited.len() { inherited } else { home.arena.copy(&all) }
}

fn derived_traits(vm: &Vm, file: &ClassFile, superclass: Option<ClassRef>, interfaces: &[ClassRef]) -> Traits {
    let Some(superclass) = superclass else { return Traits::empty() };
    let finalizer = file.methods().find(|it| it.name == "finalize" && it.descriptor == "()V" && !it.flags.is_static());
    let does_something = |method: Member| method.code().is_none_or(|code| code.bytecode != [RETURN]);
    let extends_record = superclass.name == "java/lang/Record" && file.flags().is_final();
    let mut traits = Traits::empty();
    traits.set(Traits::FINALIZER, finalizer.map_or(superclass.has(Traits::FINALIZER), does_something));
    traits.set(Traits::CLONEABLE, interfaces.iter().any(|interface| vm.known.cloneable.is(interface)));
    traits.set(Traits::RECORD, extends_record && file.record_components().is_some());
    traits
}

fn members(
    vm: &Vm,
    home: &LoaderData,
    holder: ClassRef,
    file: &ClassFile<'static>,
    fields: &[Member<'static>],
    slots: &[Slot],
) -> Members {
    let declared = file.fields().len();
    let fields = fields.iter().zip(slots).enumerate().map(|(index, (member, slot))| Field {
        holder,
        name: member.name,
        descriptor: member.descriptor,
        attributes_offset: member.attributes.offset(),
        flags: member.flags,
        basic_type: slot.basic_type,
        is_injected: index >= declared,
        offset: slot.offset,
    });
    let bodies = if holder.has(Traits::TRUSTED) { overlay::bodies(vm, home, holder) } else { &[] };
    let methods = file
        .methods()
        .enumerate()
        .map(|(index, member)| Method::new(holder, index as u16, member, overlay::body_for(bodies, &member)));
    Members { fields: home.arena.keep_all(fields), methods: home.arena.keep_all(methods) }
}
