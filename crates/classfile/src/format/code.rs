//! The checks of a `Code` attribute that need no look at its instructions (JVMS 4.7.3, 4.7.12 to 4.7.14).

use smallvec::SmallVec;

use super::attributes::wrong_length;
use super::text::Role;
use super::{Checked, Checker};
use crate::pool::tag;
use crate::reader::rows;
use crate::{Code, CpIndex, Reader};

/// What tells local variables apart: start, length, name and slot.
type Variables = SmallVec<[[u16; 4]; 16]>;

/// The rows of an attribute that is one counted table.
fn whole_table<const N: usize>(data: &[u8], name: &str) -> Checked<impl Iterator<Item = [u16; N]>> {
    let mut reader = Reader::new(data);
    reader.table(2 * N).filter(|_| reader.rest().is_empty()).map(rows).ok_or_else(|| wrong_length(name))
}

/// Sorts the variables, and says whether they are all different.
fn sort_distinct(variables: &mut Variables) -> bool {
    variables.sort_unstable();
    variables.is_sorted_by(|a, b| a != b)
}

impl<'a> Checker<'a> {
    pub(super) fn check_code(&mut self, data: &'a [u8], parameter_slots: usize) -> Checked {
        let mut reader = Reader::new(data);
        let code = Code::read(self.pool, &mut reader).filter(|_| reader.rest().is_empty());
        let code = code.ok_or_else(|| wrong_length("Code"))?;
        let length = u16::try_from(code.bytecode.len()).unwrap_or(0);
        require!(length > 0, "Invalid method Code length {}", code.bytecode.len());
        require!(parameter_slots <= code.max_locals.into(), "Arguments can't fit into locals");

        // The digest keeps the exception table, and neither bytecode nor attributes.
        self.emit([code.max_stack, code.max_locals, 0, 0, code.handlers().len() as u16]);
        for entry in code.handlers() {
            require!(entry.start < entry.end && entry.end <= length, "Illegal exception table range");
            require!(entry.handler < length, "Illegal exception table handler");
            self.emit([entry.start, entry.end, entry.handler, entry.catch_type.unwrap_or_default().0]);
        }
        self.emit([0]);
        self.check_code_attributes(&code)
    }

    fn check_code_attributes(&mut self, code: &Code<'a>) -> Checked {
        let (mut variables, mut generic_variables) = (Variables::new(), Variables::new());
        let mut has_stack_map = false;
        let mut attributes = code.attributes.iter();
        while let Some((name, data)) = attributes.next_raw() {
            self.expect(name, tag::UTF8, "an attribute name")?;
            match self.pool.utf8(name).bytes() {
                b"LineNumberTable" => {
                    for [start, _line] in whole_table(data, "LineNumberTable")? {
                        require!(usize::from(start) < code.bytecode.len(), "Invalid pc {start} in LineNumberTable");
                    }
                }
                b"LocalVariableTable" => self.check_variables(code, data, false, &mut variables)?,
                b"LocalVariableTypeTable" if self.major >= 49 => {
                    self.check_variables(code, data, true, &mut generic_variables)?;
                }
                b"StackMapTable" if self.major >= 50 => {
                    require!(!has_stack_map, "Multiple StackMapTable attributes");
                    has_stack_map = true;
                }
                _ => {}
            }
        }
        if self.major >= 49 && !variables.is_empty() {
            require!(sort_distinct(&mut variables), "Duplicated LocalVariableTable attribute entry");
            require!(sort_distinct(&mut generic_variables), "Duplicated LocalVariableTypeTable attribute entry");
            require!(
                generic_variables.iter().all(|variable| variables.binary_search(variable).is_ok()),
                "LocalVariableTypeTable entry does not match any LocalVariableTable entry"
            );
        }
        Ok(())
    }

    fn check_variables(&mut self, code: &Code, data: &[u8], generic: bool, found: &mut Variables) -> Checked {
        let table = if generic { "LocalVariableTypeTable" } else { "LocalVariableTable" };
        for [start, length, name, descriptor, slot] in whole_table(data, table)? {
            let scope = usize::from(start)..usize::from(start) + usize::from(length);
            require!(
                scope.start < code.bytecode.len() && scope.end <= code.bytecode.len(),
                "Invalid range {scope:?} in {table}"
            );
            self.text(CpIndex(name), Role::FIELD_NAME)?;
            self.expect(CpIndex(descriptor), tag::UTF8, "the type of a local variable")?;
            let is_wide =
                !generic && matches!(self.text(CpIndex(descriptor), Role::FIELD_DESCRIPTOR)?.bytes(), b"J" | b"D");
            require!(slot.saturating_add(is_wide.into()) < code.max_locals, "Invalid index {slot} in {table}");
            found.push([start, length, name, slot]);
        }
        Ok(())
    }
}
