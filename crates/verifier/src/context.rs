//! What the methods of one class share: the numbering of class names, parsed descriptors, and the budget.

use bumpalo::Bump;
use classfile::{BasicType, ClassFile, ConstantPool, CpIndex, FieldType, MethodDescriptor, Name};
use foldhash::HashMap;

use crate::Hierarchy;
use crate::error::{Checked, Stop};
use crate::types::{Element, Type};

/// How many types and table rows may be visited for one class. Frames, instructions and handlers can each number
/// 65,535 in a method, and their product would otherwise take hours. Compiled classes stay far below it.
const WORK_LIMIT: usize = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Checking,
    Inference,
}

#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    pub parameters: &'a [Type],
    pub result: Option<Type>,
}

pub(crate) struct Context<'a, H: Hierarchy> {
    pub file: ClassFile<'a>,
    pub pool: ConstantPool<'a>,
    pub algorithm: Algorithm,
    pub hierarchy: &'a mut H,
    pub current: Element,
    arena: &'a Bump,
    /// By element: its name, and its class once that has been needed.
    elements: Vec<(Name<'a>, Option<H::Class>)>,
    numbers: HashMap<&'a [u8], Element>,
    /// By pool index, what an entry's name or descriptor says. For a class or field there is only a result.
    parsed: Vec<Option<Signature<'a>>>,
    work: usize,
}

impl<'a, H: Hierarchy> Context<'a, H> {
    pub fn new(file: ClassFile<'a>, hierarchy: &'a mut H, arena: &'a Bump) -> Self {
        let pool = file.pool();
        let expected = 16 + pool.len() / 8;
        let mut elements = Vec::with_capacity(expected);
        elements.extend(BasicType::PRIMITIVES.map(|basic| (Name::from_static(basic.java_name()), None)));
        let mut context = Self {
            file,
            pool,
            algorithm: Algorithm::Checking,
            hierarchy,
            current: Element::OBJECT,
            arena,
            elements,
            numbers: HashMap::with_capacity_and_hasher(expected, Default::default()),
            parsed: vec![None; pool.len()],
            work: 0,
        };
        for name in Element::WELL_KNOWN {
            context.element(Name::from_static(name));
        }
        context.current = if context.hierarchy.is_hidden() {
            context.elements.push((file.name(), None));
            Element(context.elements.len() as u32 - 1)
        } else {
            context.element(file.name())
        };
        context.elements[context.current.0 as usize].1 = Some(context.hierarchy.current());
        let this = Signature { parameters: &[], result: Some(context.this()) };
        context.parsed[usize::from(file.this_index())] = Some(this);
        context
    }

    pub fn this(&self) -> Type {
        Type::class(self.current)
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Checked<(), H> {
        self.work += work;
        if self.work > WORK_LIMIT { Err(Stop::too_complex()) } else { Ok(()) }
    }

    pub fn element(&mut self, name: Name<'a>) -> Element {
        *self.numbers.entry(name.bytes()).or_insert_with(|| {
            self.elements.push((name, None));
            Element(self.elements.len() as u32 - 1)
        })
    }

    /// The element that has the name of a loaded class, if the name has come up.
    pub fn namesake(&self, class: H::Class) -> Option<Element> {
        self.numbers.get(self.hierarchy.file(class).name().bytes()).copied()
    }

    /// The element for a class that was reached as a superclass. Here its name may mean another class, or none.
    pub fn element_of(&mut self, class: H::Class) -> Checked<Element, H> {
        if let Some(namesake) = self.namesake(class)
            && self.load(namesake)? == class
        {
            return Ok(namesake);
        }
        self.spend(self.elements.len())?;
        let known = self.elements.iter().position(|&(_, known)| known == Some(class));
        Ok(Element(known.unwrap_or_else(|| {
            let name = self.arena.alloc_slice_copy(self.hierarchy.file(class).name().bytes());
            self.elements.push((Name::new(name), Some(class)));
            self.elements.len() - 1
        }) as u32))
    }

    pub fn name(&self, element: Element) -> Name<'a> {
        self.elements[element.0 as usize].0
    }

    pub fn load(&mut self, element: Element) -> Checked<H::Class, H> {
        let (name, known) = &mut self.elements[element.0 as usize];
        if let Some(class) = *known {
            return Ok(class);
        }
        Ok(*known.insert(self.hierarchy.load(*name).map_err(|error| Stop::Load(Box::new(error)))?))
    }

    /// `None` for void.
    pub fn described(&mut self, descriptor: FieldType<'a>) -> Option<Type> {
        let (dimensions, element) = (descriptor.dimensions() as u8, descriptor.element());
        match element.class_name() {
            Some(name) => Some(Type::Reference(dimensions, self.element(name))),
            None if dimensions > 0 => Some(Type::Reference(dimensions, Element::primitive(element.basic_type()))),
            None => element.basic_type().kind().map(Type::of),
        }
    }

    pub fn parse_signature(&mut self, descriptor: Name<'a>) -> Checked<Signature<'a>, H> {
        self.spend(descriptor.bytes().len())?;
        let mut described = MethodDescriptor::new(descriptor).parameters();
        let parameters: smallvec::SmallVec<[Type; 8]> =
            described.by_ref().filter_map(|parameter| self.described(parameter)).collect();
        Ok(Signature {
            parameters: self.arena.alloc_slice_copy(&parameters),
            result: self.described(described.result()),
        })
    }

    /// The signature of a method or call-site entry. For a field or dynamic constant, the result is its type.
    pub fn signature(&mut self, index: CpIndex) -> Checked<Signature<'a>, H> {
        // Keyed by the descriptor's own entry, so that a long one is stored once.
        let descriptor = self.pool.descriptor_index(index);
        if let Some(known) = self.parsed[usize::from(descriptor)] {
            return Ok(known);
        }
        let text = self.pool.utf8(descriptor);
        let signature = if text.bytes().starts_with(b"(") {
            self.parse_signature(text)?
        } else {
            Signature { parameters: &[], result: self.described(FieldType::new(text)) }
        };
        Ok(*self.parsed[usize::from(descriptor)].insert(signature))
    }

    /// The type of a field or dynamic constant.
    pub fn value_type(&mut self, index: CpIndex) -> Checked<Type, H> {
        Ok(self.signature(index)?.result.unwrap_or(Type::Top))
    }

    /// The type that a `Class` entry names.
    pub fn class_type(&mut self, index: CpIndex) -> Type {
        let known = self.parsed[usize::from(index)].unwrap_or_else(|| {
            let name = self.pool.class_name(index);
            let result = if name.is_array() {
                self.described(FieldType::new(name))
            } else {
                Some(Type::class(self.element(name)))
            };
            *self.parsed[usize::from(index)].insert(Signature { parameters: &[], result })
        });
        known.result.unwrap_or(Type::Top)
    }

    /// A type as error messages show it.
    pub fn show(&self, shown: Type) -> String {
        match shown {
            Type::Top => "top".to_owned(),
            Type::Int => "integer".to_owned(),
            Type::Float => "float".to_owned(),
            Type::Long => "long".to_owned(),
            Type::Double => "double".to_owned(),
            Type::High => "half of a long or double".to_owned(),
            Type::Null => "null".to_owned(),
            Type::UninitializedThis => "uninitializedThis".to_owned(),
            Type::Uninitialized(bci) => format!("uninitialized {bci}"),
            Type::ReturnAddress(_) => "returnAddress".to_owned(),
            Type::Reference(0, element) => format!("'{}'", self.name(element)),
            Type::Reference(dimensions, element) => {
                let brackets = "[".repeat(dimensions.into());
                match BasicType::PRIMITIVES.get(element.0 as usize) {
                    Some(basic) => format!("'{brackets}{}'", char::from(basic.descriptor_byte())),
                    None => format!("'{brackets}L{};'", self.name(element)),
                }
            }
        }
    }

    #[cold]
    pub fn mismatch(&self, problem: impl ToString, expected: Type, found: Type) -> Stop<H::Error> {
        Stop::mismatch(problem, self.show(expected), self.show(found))
    }
}
