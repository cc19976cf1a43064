//! Reading objects by the names of their fields, without handles and without running Java code.

use heap::Ref;

use crate::{Class, ClassRef, FieldRef, Vm, string};

impl Class {
    /// The field of this name in the most distant ancestor that has one, which is the JDK's if a subclass hides it.
    pub fn topmost_field(&'static self, name: &str) -> Option<FieldRef> {
        self.ancestry().filter_map(|class| class.fields().iter().find(|field| field.name == name)).last()
    }

    /// Whether this class, or one of its superclasses, has this name in internal form.
    pub fn extends(&'static self, name: &str) -> bool {
        self.ancestry().any(|class| class.name == name)
    }
}

fn instance_field(class: ClassRef, name: &str, basic: classfile::BasicType) -> Option<usize> {
    let field = class.topmost_field(name).filter(|field| !field.is_static() && field.basic_type == basic);
    field.map(|field| field.offset as usize)
}

impl Vm {
    /// The object at the end of a chain of instance fields, if they all exist and none is null.
    pub fn follow(&self, object: Ref, fields: &[&str]) -> Option<Ref> {
        fields.iter().try_fold(object.non_null()?, |object, name| {
            let offset = instance_field(self.class_of(object), name, classfile::BasicType::Reference)?;
            self.heap.get::<Ref>(object, offset).non_null()
        })
    }

    /// Like [`Self::follow`], to a string.
    pub fn text_at(&self, object: Ref, fields: &[&str]) -> Option<String> {
        let text = self.follow(object, fields).filter(|&text| self.known.string.is(self.class_of(text)))?;
        Some(String::from_utf16_lossy(&string::to_utf16(self, text)))
    }

    /// Whether the object has a `boolean` field of this name that is true.
    pub fn is_set(&self, object: Ref, field: &str) -> bool {
        let offset = instance_field(self.class_of(object), field, classfile::BasicType::Boolean);
        offset.is_some_and(|offset| self.heap.get::<u8>(object, offset) != 0)
    }
}
