//! Operators, truth tests and f-strings, which read containers without naming an item.

use ruff_python_ast::{self as ast, CmpOp, ConversionFlag, Expr, InterpolatedStringElement};
use ruff_text_size::Ranged;

use super::{Rewriter, nodes};
use crate::site::{Comparison, Conversion, Hook, Operator};

impl Rewriter<'_> {
    /// The test of an `if`, a `while` or a guard.
    pub(super) fn condition(&mut self, test: &mut Expr) {
        let outer = std::mem::replace(&mut self.tested, true);
        self.truth(test);
        self.tested = outer;
    }

    /// An expression whose truth is taken at once.
    pub(super) fn truth(&mut self, test: &mut Expr) {
        match test {
            Expr::BoolOp(either) => either.values.iter_mut().for_each(|value| self.truth(value)),
            Expr::Compare(_) | Expr::UnaryOp(_) => self.expression(test),
            _ if test.is_literal_expr() => {}
            _ => {
                self.expression(test);
                self.wrap(Hook::Read, test);
            }
        }
    }

    pub(super) fn binary(&mut self, binary: &mut ast::ExprBinOp) -> Option<Expr> {
        let numeric = binary.left.is_number_literal_expr() || binary.right.is_number_literal_expr();
        self.expression(&mut binary.left);
        self.expression(&mut binary.right);
        // Only `*` joins a number with a container.
        if numeric && binary.op != ast::Operator::Mult {
            return None;
        }
        let operands = vec![
            nodes::take(&mut binary.left),
            nodes::take(&mut binary.right),
        ];
        let key = nodes::tuple(operands, binary.range);
        Some(self.hook(Hook::Binary(operator(binary.op)), "", key, binary.range))
    }

    pub(super) fn compare(&mut self, compare: &mut ast::ExprCompare) -> Option<Expr> {
        self.expression(&mut compare.left);
        compare
            .comparators
            .iter_mut()
            .for_each(|operand| self.expression(operand));
        let ([op], [right]) = (&*compare.ops, &mut *compare.comparators) else {
            for operand in [&mut *compare.left]
                .into_iter()
                .chain(&mut compare.comparators)
            {
                if !operand.is_literal_expr() {
                    self.wrap(Hook::Loose, operand);
                }
            }
            return None;
        };
        let comparison = comparison(*op)?;
        let searches = matches!(comparison, Comparison::In | Comparison::NotIn);
        if right.is_literal_expr() || (compare.left.is_literal_expr() && !searches) {
            return None;
        }
        let operands = vec![nodes::take(&mut compare.left), nodes::take(right)];
        let key = nodes::tuple(operands, compare.range);
        Some(self.hook(Hook::Compare(comparison), "", key, compare.range))
    }

    /// `formats` is false for a template, which keeps its values as they are.
    pub(super) fn fields(&mut self, elements: &mut ast::InterpolatedStringElements, formats: bool) {
        for element in elements {
            let InterpolatedStringElement::Interpolation(field) = element else {
                continue;
            };
            self.expression(&mut field.expression);
            if let Some(specification) = &mut field.format_spec {
                self.fields(&mut specification.elements, true);
            }
            if formats {
                self.format(field);
            }
        }
    }

    fn format(&mut self, field: &mut ast::InterpolatedElement) {
        let parts = field
            .format_spec
            .iter()
            .flat_map(|specification| &specification.elements);
        let fixed = parts.map(|part| part.as_literal().map(|text| &*text.value));
        let Some(specification) = fixed.collect::<Option<String>>() else {
            return self.wrap(Hook::Loose, &mut field.expression);
        };
        let conversion = match field.conversion {
            ConversionFlag::None if field.debug_text.is_some() && field.format_spec.is_none() => {
                Conversion::Repr
            }
            ConversionFlag::None => Conversion::None,
            ConversionFlag::Str => Conversion::Str,
            ConversionFlag::Repr => Conversion::Repr,
            ConversionFlag::Ascii => Conversion::Ascii,
        };
        let (range, value) = (field.expression.range(), nodes::take(&mut field.expression));
        *field.expression = self.hook(Hook::Format(conversion), &specification, value, range);
        field.format_spec = None;
        // Otherwise `{x=}` would quote the text.
        field.conversion = if field.debug_text.is_some() {
            ConversionFlag::Str
        } else {
            ConversionFlag::None
        };
    }
}

pub(super) fn operator(op: ast::Operator) -> Operator {
    match op {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::MatMult => Operator::MatrixMultiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::Mod => Operator::Remainder,
        ast::Operator::Pow => Operator::Power,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitOr => Operator::Or,
        ast::Operator::BitXor => Operator::Xor,
        ast::Operator::BitAnd => Operator::And,
        ast::Operator::FloorDiv => Operator::FloorDivide,
    }
}

fn comparison(op: CmpOp) -> Option<Comparison> {
    Some(match op {
        CmpOp::Eq => Comparison::Equal,
        CmpOp::NotEq => Comparison::NotEqual,
        CmpOp::Lt => Comparison::Less,
        CmpOp::LtE => Comparison::LessOrEqual,
        CmpOp::Gt => Comparison::Greater,
        CmpOp::GtE => Comparison::GreaterOrEqual,
        CmpOp::In => Comparison::In,
        CmpOp::NotIn => Comparison::NotIn,
        CmpOp::Is | CmpOp::IsNot => return None,
    })
}
