//! Measures how deep a component nests before the compiler sees it. `wasmparser` reads a type
//! inside a type by recursion with no limit, so a few kilobytes could overflow its stack.

use bardo_core::decode::{MAX_DEPTH, too_deep};
use wasm_encoder::ComponentSectionId;
use wasmparser::{BinaryReader, BinaryReaderError, ComponentType, ComponentTypeDeclaration};

// From the component model's binary format.
const PREAMBLE_BYTES: usize = 8;
const COMPONENT_TYPE: u8 = 0x41;
const INSTANCE_TYPE: u8 = 0x42;
const TYPE_DECLARATION: u8 = 0x01;

pub(crate) fn damaged(error: BinaryReaderError) -> String {
    format!("is cut off or damaged ({error}); copy or build it again")
}

pub(crate) fn check(component: &[u8]) -> Result<(), String> {
    match component_fits(BinaryReader::new(component, 0), MAX_DEPTH).map_err(damaged)? {
        true => Ok(()),
        false => Err(format!("has a component or a type that {}", too_deep())),
    }
}

fn component_fits(mut reader: BinaryReader, levels: usize) -> wasmparser::Result<bool> {
    let Some(levels) = levels.checked_sub(1) else { return Ok(false) };
    reader.read_bytes(PREAMBLE_BYTES)?;
    while !reader.eof() {
        let (id, mut section) = (reader.read_u8()?, reader.read_reader()?);
        if id == ComponentSectionId::Type as u8 {
            for _ in 0..section.read_var_u32()? {
                if !type_fits(&mut section, levels)? {
                    return Ok(false);
                }
            }
        } else if id == ComponentSectionId::Component as u8 && !component_fits(section, levels)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn type_fits(reader: &mut BinaryReader, levels: usize) -> wasmparser::Result<bool> {
    if !matches!(reader.clone().read_u8()?, COMPONENT_TYPE | INSTANCE_TYPE) {
        return reader.read::<ComponentType>().map(|_| true);
    }
    let Some(levels) = levels.checked_sub(1) else { return Ok(false) };
    reader.read_u8()?;
    for _ in 0..reader.read_var_u32()? {
        if reader.clone().read_u8()? != TYPE_DECLARATION {
            reader.read::<ComponentTypeDeclaration>()?;
            continue;
        }
        reader.read_u8()?;
        if !type_fits(reader, levels)? {
            return Ok(false);
        }
    }
    Ok(true)
}
