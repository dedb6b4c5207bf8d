//! The code for one field.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Member, Type};

use super::{call, shared};
use crate::attributes::Key;
use crate::model::{Creation, Field, Input, Reset};
use crate::parts::parts_of;
use crate::tokens::{generated_at, respan};

pub struct FieldCode<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) field: &'a Field<'a>,
    pub(super) index: usize,
    /// The field is reached through a pattern's binding, not through `self`.
    in_variant: bool,
    /// The type names no parameter, and not the deriving type.
    pub(super) is_concrete: bool,
    /// At the field's type, so that the compiler's errors land there.
    pub(super) span: Span,
}

impl<'a> FieldCode<'a> {
    pub fn new(input: &'a Input<'a>, field: &'a Field<'a>, index: usize, in_variant: bool) -> Self {
        Self {
            input,
            field,
            index,
            in_variant,
            is_concrete: !input.is_generic(field.ty) && !input.is_recursive(field.ty),
            span: field.span(),
        }
    }

    /// `member: value`, for a struct expression.
    pub fn initializer(&self) -> TokenStream {
        let (member, value) = (self.member(), self.creation_with_room());
        quote_spanned!(self.span=> #member: #value)
    }

    /// What the field's attributes change in a new object from the `prototype` expression.
    pub fn amendment(&self) -> Option<TokenStream> {
        let (member, ty) = (self.member(), self.field.ty);
        Some(match self.field.creation() {
            Creation::Prototype => {
                let capacity = self.capacity()?;
                quote_spanned!(self.span=> <#ty as __pool::Capacity>::grow_to(&mut __pool_object.#member, #capacity);)
            }
            Creation::Unknown => return None,
            _ => {
                let value = self.creation_with_room();
                quote_spanned!(self.span=> __pool_object.#member = #value;)
            }
        })
    }

    fn capacity(&self) -> Option<TokenStream> {
        self.field.option(Key::Capacity)?;
        let value_trait = shared::value_trait(self.index, &quote!(__pool::__private::usize));
        Some(quote_spanned!(self.span=> <Self as #value_trait>::__pool_value()))
    }

    fn creation_with_room(&self) -> TokenStream {
        let (value, ty) = (self.creation(), self.field.ty);
        let Some(capacity) = self.capacity() else {
            return value;
        };
        quote_spanned! {self.span=> {
            let mut __pool_field: #ty = #value;
            <#ty as __pool::Capacity>::grow_to(&mut __pool_field, #capacity);
            __pool_field
        }}
    }

    /// `member: name`, for a pattern.
    pub fn binding(&self) -> TokenStream {
        let (member, name) = (self.member(), self.binding_name());
        quote_spanned!(self.span=> #member: #name)
    }

    pub fn reset(&self) -> TokenStream {
        let is_packed = self.input.is_packed();
        let (place, ty) = (self.place(self.span), self.field.ty);
        match self.field.reset() {
            Reset::Untouched => TokenStream::new(),
            Reset::Recreate => {
                let value = self.creation();
                quote_spanned!(self.span=> #place = #value;)
            }
            Reset::Prototype if is_packed => {
                let member = self.member();
                quote_spanned!(self.span=> #place = __pool::__private::unpack::<#ty>(__pool_model.#member);)
            }
            _ if is_packed => {
                let reset = self.reset_in_place(|span| quote_spanned!(span=> __pool_field));
                quote_spanned! {self.span=>
                    let mut __pool_field = __pool::__private::unpack::<#ty>(#place);
                    #reset
                    #place = __pool_field;
                }
            }
            _ => self.reset_in_place(|span| self.place(span)),
        }
    }

    pub fn heap_bytes(&self) -> TokenStream {
        let (place, rule, ty) = (self.place(self.span), self.reset_rule(), self.field.ty);
        self.own_measure(&place).unwrap_or_else(|| {
            self.with_contents(quote_spanned!(self.span=> #rule.heap_bytes::<#ty>(&#place)))
        })
    }

    pub fn measure(&self) -> TokenStream {
        let place = self.place(self.span);
        self.own_measure(&place)
            .unwrap_or_else(|| self.with_contents(self.measure_at(&place)))
    }

    /// Adds the heap of the elements that a reset leaves in the field.
    fn with_contents(&self, bytes: TokenStream) -> TokenStream {
        if !self.keeps_contents() {
            return bytes;
        }
        let (probe, place) = (self.probe(self.field.ty), self.place(self.span));
        quote_spanned!(self.span=> __pool::__private::total_bytes([#bytes, #probe.__pool_content_bytes(&#place)]))
    }

    pub(super) fn measure_at(&self, place: &TokenStream) -> TokenStream {
        let (rule, ty) = (self.reset_rule(), self.field.ty);
        self.own_measure(place)
            .unwrap_or_else(|| quote_spanned!(self.span=> #rule.measure::<#ty>(&mut #place)))
    }

    fn own_measure(&self, place: &TokenStream) -> Option<TokenStream> {
        self.field.option(Key::HeapBytes)?;
        let bytes_trait = shared::bytes_trait(self.index, self.field.ty);
        Some(quote_spanned!(self.span=> <Self as #bytes_trait>::__pool_bytes(&#place)))
    }

    fn creation(&self) -> TokenStream {
        let ty = self.field.ty;
        match self.field.creation() {
            // Saves a copy on the stack in debug builds.
            Creation::Inferred if self.field.is_primitive_array() => {
                quote_spanned!(self.span=> <#ty as __pool::__private::Zero>::ZERO)
            }
            Creation::Inferred => {
                let rule = self.rule(ty, "__pool_create", true);
                quote_spanned!(self.span=> #rule.create::<#ty>())
            }
            Creation::Default => quote_spanned!(self.span=> __pool::__private::default::<#ty>()),
            Creation::Value => {
                let value_trait = shared::value_trait(self.index, ty);
                quote_spanned!(self.span=> <Self as #value_trait>::__pool_value())
            }
            Creation::Init(_) if self.can_be_remade() => self.init_value(),
            Creation::Init(expr) => quote!(#expr),
            Creation::Prototype | Creation::Unknown => {
                quote_spanned!(self.span=> __pool::__private::stub())
            }
        }
    }

    /// `place_at` spans the place, so that a `with` of the wrong type is blamed and not the field.
    fn reset_in_place(&self, place_at: impl Fn(Span) -> TokenStream) -> TokenStream {
        let (place, probe, ty) = (
            place_at(self.span),
            self.probe(self.field.ty),
            self.field.ty,
        );
        let (rule, member) = (self.reset_rule(), self.member());
        let reset = match self.field.reset() {
            Reset::Inferred => {
                count_used(&quote_spanned!(self.span=> #rule.reset::<#ty>(&mut #place)))
            }
            Reset::Prototype => {
                let prototype = self.prototype();
                quote_spanned! {self.span=>
                    #probe.__pool_copy().reset::<#ty, Self>(&mut #place, __pool::__private::PrototypeSource {
                        is_deep: #probe.__pool_is_deep(),
                        kept: &__pool_model.#member,
                        again: &mut __pool_again,
                        evaluate: #prototype,
                        field: |__pool_again| &mut __pool_again.#member,
                    });
                }
            }
            Reset::Clear => {
                // The first call reports a type that has no `Clear`, and one error is enough.
                let again = quote_spanned!(self.span=> #rule.reset_if_clear::<#ty>(&mut #place););
                let note = self.note_init(&place);
                let remake = self.remake(&place, &quote!(#again #note));
                quote_spanned!(self.span=> __pool::__private::clear_after_init::<#ty>(&mut #place); #remake)
            }
            Reset::With(function) => {
                let remake = self.remake(&place, &TokenStream::new());
                let call = call(function, ty, place_at(generated_at(function.span())));
                quote!(#remake #call)
            }
            Reset::Recreate | Reset::Untouched => TokenStream::new(),
        };
        let shrink = self.field.option(Key::MaxCapacity).map(|limit| {
            quote_spanned!(self.span=> <#ty as __pool::Capacity>::shrink_to(&mut #place, #limit);)
        });
        let restore = self.restore_capacity(&place);
        let is_counted = matches!(self.field.reset(), Reset::Inferred);
        let count = (!is_counted)
            .then(|| count_used(&quote_spanned!(self.span=> #rule.used::<#ty>(&mut #place))));
        quote!(#count #reset #shrink #restore)
    }

    pub(super) fn restore_capacity(&self, place: &TokenStream) -> Option<TokenStream> {
        let (capacity, bytes, ty) = (self.capacity()?, self.measure_at(place), self.field.ty);
        let probe = self.probe(ty);
        Some(
            quote_spanned!(self.span=> #probe.__pool_room().restore::<#ty>(#bytes, &mut #place, #capacity);),
        )
    }

    /// A field with an attribute is measured only as a whole, so nothing is asked of its parts.
    pub(super) fn reset_rule(&self) -> TokenStream {
        let in_parts = matches!(self.field.reset(), Reset::Inferred | Reset::Prototype);
        self.rule(self.field.ty, "__pool_reset", in_parts)
    }

    /// The probe's answer to the `question`, for the field's type or a part of it.
    pub(super) fn rule(&self, ty: &Type, question: &str, in_parts: bool) -> TokenStream {
        let parts: Vec<_> = parts_of(ty)
            .iter()
            .map(|part| self.rule(part, question, true))
            .collect();
        let otherwise = if in_parts && self.is_concrete && !parts.is_empty() {
            quote_spanned!(self.span=> __pool::__private::ByParts((#(#parts,)*)))
        } else {
            quote_spanned!(self.span=> __pool::__private::NoRule)
        };
        let (probe, question) = (self.probe(ty), Ident::new(question, self.span));
        quote_spanned!(self.span=> #probe.#question(#otherwise))
    }

    /// Methods are only ever called on the probe and its answers, never on the user's values.
    pub(super) fn probe(&self, ty: &Type) -> TokenStream {
        quote_spanned!(self.span=> __pool::__private::Probe::<#ty>::NEW)
    }

    pub(super) fn place(&self, span: Span) -> TokenStream {
        if self.in_variant {
            let name = respan(&self.binding_name(), span);
            quote_spanned!(span=> *#name)
        } else {
            let member = self.field.member_at(span);
            quote_spanned!(span=> self.#member)
        }
    }

    fn binding_name(&self) -> Ident {
        format_ident!("__pool_field_{}", self.index, span = self.span)
    }

    pub(super) fn member(&self) -> Member {
        self.field.member_at(self.span)
    }

    /// The function that evaluates the struct's `prototype`.
    pub(super) fn prototype(&self) -> TokenStream {
        shared::prototype(self.input)
    }
}

/// Adds `bytes` to the heap that a reset has found in use.
fn count_used(bytes: &TokenStream) -> TokenStream {
    quote!(*__pool_used = __pool::__private::usize::wrapping_add(*__pool_used, #bytes);)
}
