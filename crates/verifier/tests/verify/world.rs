//! A small class hierarchy around the class under test, `T extends p/Base`.

use bumpalo::Bump;
use classfile::build::{ClassBuilder, CodeBuilder};
use classfile::{AccessFlags, ClassFile, FormatOptions, Name, check_format};
use demitasse_verifier::{Error, Hierarchy, RejectionKind, verify};

use crate::assembler::assemble;

pub const INFERENCE: u16 = 49;
pub const CHECKING: u16 = 61;
pub const OPTIONS: FormatOptions = FormatOptions { max_major: CHECKING, preview_enabled: false };
const OBJECT: &str = "java/lang/Object";

pub struct World<'a> {
    /// The class under test comes first.
    classes: Vec<ClassFile<'a>>,
    pub loaded: Vec<String>,
    pub hidden: bool,
}

impl<'a> World<'a> {
    pub fn new(subject: &'a [u8], arena: &'a Bump) -> Self {
        let interface = AccessFlags::INTERFACE | AccessFlags::ABSTRACT;
        let interfaces = ["I", "java/lang/Cloneable"].map(|name| ClassBuilder::new(CHECKING, interface, name, OBJECT));
        let class = |(name, superclass)| ClassBuilder::new(CHECKING, AccessFlags::PUBLIC, name, superclass);
        let mut object = class((OBJECT, OBJECT));
        object.method_with(AccessFlags::PROTECTED, "clone", "()Ljava/lang/Object;", &[]);
        let mut base = class(("p/Base", OBJECT));
        base.field(AccessFlags::PROTECTED, "guarded", "I").field(AccessFlags::PUBLIC, "open", "I");
        base.method_with(AccessFlags::PROTECTED, "<init>", "()V", &[]);
        let plain =
            [("A", OBJECT), ("B", "A"), ("C", "A"), ("java/lang/Throwable", OBJECT), ("E", "java/lang/Throwable")];
        let others = [object, base].into_iter().chain(interfaces).chain(plain.map(class));
        let files = others.map(|class| &*arena.alloc_slice_copy(&class.finish().unwrap()));
        let classes = [subject].into_iter().chain(files).map(|bytes| ClassFile::index(bytes, arena).unwrap()).collect();
        Self { classes, loaded: Vec::new(), hidden: false }
    }

    fn find(&self, name: Name) -> Option<usize> {
        self.classes.iter().position(|class| class.name() == name)
    }

    /// `ok`, `missing NAME`, or the rejection's message, marked if it is a format error.
    pub fn verdict(&mut self) -> String {
        let subject = self.classes[0];
        match verify(&subject, self) {
            Ok(()) => "ok".to_owned(),
            Err(Error::Load(name)) => format!("missing {name}"),
            Err(Error::Rejected(rejection)) if rejection.kind == RejectionKind::ClassFormat => {
                format!("format: {rejection}")
            }
            Err(Error::Rejected(rejection)) => rejection.to_string(),
        }
    }
}

impl Hierarchy for World<'_> {
    type Class = usize;
    type Error = String;

    fn current(&self) -> usize {
        0
    }

    fn is_hidden(&self) -> bool {
        self.hidden
    }

    fn load(&mut self, name: Name) -> Result<usize, String> {
        self.loaded.push(name.to_string());
        self.find(name).filter(|&class| class != 0).ok_or_else(|| name.to_string())
    }

    fn file(&self, class: usize) -> ClassFile<'_> {
        self.classes[class]
    }

    fn superclass(&self, class: usize) -> Option<usize> {
        self.find(self.classes[class].super_name()?).filter(|&superclass| superclass != class)
    }

    fn interfaces(&self, class: usize) -> impl Iterator<Item = usize> {
        self.classes[class].interfaces().filter_map(|name| self.find(name))
    }

    fn in_current_package(&self, class: usize) -> bool {
        self.classes[class].name().package().bytes().is_empty()
    }
}

/// The class `T` with a field `own` and one method, given as name and descriptor: `m(I)V`. Only `m` is static.
pub fn subject(major: u16, method: &str, code: CodeBuilder, source: &str) -> Vec<u8> {
    let mut class = ClassBuilder::new(major, AccessFlags::SUPER, "T", "p/Base");
    let (name, descriptor) = method.split_at(method.find('(').unwrap());
    let code = assemble(&mut class.pool, code, source);
    let flags = if name == "m" { AccessFlags::STATIC } else { AccessFlags::empty() };
    class.field(AccessFlags::empty(), "own", "I").method(flags, name, descriptor, code);
    class.finish().unwrap()
}

/// The verdict, and the classes that were asked for.
pub fn judge(bytes: &[u8]) -> (String, Vec<String>) {
    check_format(bytes, OPTIONS).unwrap();
    let arena = Bump::new();
    let mut world = World::new(bytes, &arena);
    (world.verdict(), world.loaded)
}

pub fn run(major: u16, method: &str, source: &str) -> (String, Vec<String>) {
    judge(&subject(major, method, CodeBuilder::new(4, 4), source))
}
