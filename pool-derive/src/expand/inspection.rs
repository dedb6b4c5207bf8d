//! The code that asks questions of one field: what a reset would do to it, and whether it can be parsed into.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{Expr, Type};

use super::field::FieldCode;
use crate::model::Reset;
use crate::parts::parts_of;
use crate::tokens::ungrouped;

impl FieldCode<'_> {
    /// An expression for whether a reset would wipe the new field. `None` if an attribute settles that.
    pub fn start(&self) -> Option<TokenStream> {
        let (ty, span) = (self.field.ty, self.span);
        let place = self.readable_place();
        let verdict = match self.field.reset() {
            Reset::Inferred => {
                // A probe of a generic type could choose an impl whose lifetime bounds do not hold here.
                let rule = if self.input.is_generic(ty) {
                    let probe = self.probe(ty);
                    quote_spanned!(span=> #probe.__pool_ask())
                } else {
                    self.rule(ty, "__pool_start", true)
                };
                let verdict = quote_spanned!(span=> __pool::__private::inspect::<#ty, _>(#rule, &mut #place, __pool_source));
                if self.holds_a_parameter(ty) {
                    // What the stand-in starts with says nothing about the type that the program uses.
                    quote_spanned! {span=> match __pool_source {
                        __pool::__private::Source::StandIn => __pool::__private::Start::Kept,
                        _ => #verdict,
                    }}
                } else {
                    verdict
                }
            }
            Reset::Prototype if !self.input.is_packed() => {
                let (probe, member, prototype) = (self.probe(ty), self.member(), self.prototype());
                quote_spanned! {span=>
                    match __pool_source {
                        __pool::__private::Source::Default | __pool::__private::Source::StandIn => __pool::__private::Start::Kept,
                        _ => #probe.__pool_compare(
                            &#place,
                            &__pool_model.#member,
                            #prototype,
                            |__pool_again| &mut __pool_again.#member,
                        ),
                    }
                }
            }
            _ if self.can_be_remade() => {
                let (rule, note) = (self.reset_rule(), self.note_init(&place));
                return Some(quote_spanned! {span=> {
                    if __pool::__private::Source::is_factory(__pool_source) {
                        #rule.adopt::<#ty>(&mut #place);
                        #note
                    }
                    __pool::__private::Start::Kept
                }});
            }
            _ => return None,
        };
        let name = self.field.name();
        Some(quote_spanned!(span=> __pool::__private::Start::in_field::<Self>(#verdict, #name)))
    }

    /// Whether `ty` is a type parameter, or an array, tuple, `Box` or `Cell` with one in it.
    fn holds_a_parameter(&self, ty: &Type) -> bool {
        match ty {
            Type::Path(path) if path.path.get_ident().is_some() => self.input.is_generic(ty),
            Type::Verbatim(_) => self.input.is_generic(ty),
            _ => parts_of(ty).iter().any(|part| self.holds_a_parameter(part)),
        }
    }

    /// The field, or a copy of it in a packed struct.
    fn readable_place(&self) -> TokenStream {
        let place = self.place(self.span);
        if self.input.is_packed() {
            let ty = self.field.ty;
            quote_spanned!(self.span=> __pool::__private::unpack::<#ty>(#place))
        } else {
            place
        }
    }

    /// An expression for what a reset in place cannot undo. `None` if that is left to the user.
    pub fn shape(&self) -> Option<TokenStream> {
        let place = self.place(self.span);
        match self.field.reset() {
            Reset::Inferred | Reset::Clear => Some(self.shape_at(&place)),
            Reset::With(_) if self.can_be_remade() => {
                let outline = self.outline(&place);
                Some(quote_spanned!(self.span=> __pool::__private::Outline::into_shape(#outline)))
            }
            Reset::With(function) if is_clear(function) => Some(self.shape_at(&place)),
            _ => None,
        }
    }

    pub(super) fn shape_at(&self, place: &TokenStream) -> TokenStream {
        let (rule, ty) = (self.reset_rule(), self.field.ty);
        quote_spanned!(self.span=> #rule.shape::<#ty>(&mut #place))
    }

    /// An expression that readies the field to be deserialized in place, and says whether that worked.
    pub fn prepare(&self) -> TokenStream {
        let (probe, place) = (self.probe(self.field.ty), self.place(self.span));
        quote_spanned!(self.span=> #probe.__pool_prepare(&mut #place))
    }
}

/// Whether the function is written as `Clear::clear`, which says that a starting value is wiped on purpose.
fn is_clear(function: &Expr) -> bool {
    let Expr::Path(path) = ungrouped(function) else {
        return false;
    };
    let names = path
        .path
        .segments
        .iter()
        .rev()
        .map(|it| it.ident.to_string());
    names.take(2).eq(["clear", "Clear"])
}
