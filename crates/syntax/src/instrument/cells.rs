//! Gives hooks a closure variable's cell, for which Python has no expression. Each is compiled as
//! `SITE[x]`, and the instruction that reads `x` is then changed to one that loads its cell.

use rustpython_compiler_core::bytecode::{
    Arg, CodeObject, CodeUnit, ConstantData, Instruction, OpArgState,
};

use crate::site::{Hook, PLACEHOLDER, Site};

/// `Err` names a variable that the compiler did not put in a cell.
pub fn pass_cells(code: &mut CodeObject, sites: &[Site]) -> Result<(), String> {
    let mut units: Vec<CodeUnit> = code.instructions.to_vec();
    let (mut arguments, mut wanted) = (OpArgState::default(), None::<&Site>);
    for unit in &mut units {
        let (instruction, argument) = arguments.get(*unit);
        match (instruction, wanted) {
            (Instruction::ExtendedArg | Instruction::Nop, _) => {}
            // A class body looks in its own namespace first.
            (Instruction::LoadLocals, Some(_)) => unit.op = Instruction::Nop,
            (Instruction::LoadDeref { .. } | Instruction::LoadFromDictOrDeref { .. }, Some(_)) => {
                unit.op = Instruction::LoadFast {
                    var_num: Arg::marker(),
                };
                wanted = None;
            }
            (_, Some(site)) => return Err(site.name.clone()),
            (Instruction::LoadConst { consti }, None) => {
                if let ConstantData::Complex { value } = &code.constants[consti.get(argument)]
                    && value.re == PLACEHOLDER
                {
                    let site = sites.get(value.im as usize);
                    wanted =
                        site.filter(|site| matches!(site.hook, Hook::Cell { .. } | Hook::CellOf));
                }
            }
            _ => {}
        }
    }
    code.instructions = units.into();
    code.constants
        .iter_mut()
        .try_for_each(|constant| match constant {
            ConstantData::Code { code } => pass_cells(code, sites),
            _ => Ok(()),
        })
}
