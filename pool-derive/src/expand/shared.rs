//! A function for each of the user's expressions that generated code needs twice.
//!
//! The expression is then compiled once, a mistake in it is reported once, and it cannot see `self`. The functions are in
//! traits of their own, where `Self` and the type's parameters mean what the user expects.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Stmt, Type};

use super::impl_header;
use crate::attributes::Key;
use crate::bounds::Bounds;
use crate::model::{Field, Input};
use crate::tokens::{generated_at, ungrouped};

/// The trait of a field's `value` or `capacity`, which exclude each other. The `prototype` is the value after the last field.
pub fn value_trait(index: usize, ty: &impl quote::ToTokens) -> TokenStream {
    let index = Literal::usize_unsuffixed(index);
    quote!(__PoolValue<#index, #ty>)
}

/// The function that evaluates the struct's `prototype`.
pub fn prototype(input: &Input<'_>) -> TokenStream {
    let value_trait = value_trait(input.all_fields().len(), &quote!(Self));
    quote!(<Self as #value_trait>::__pool_value)
}

pub fn init_trait(index: usize, ty: &Type) -> TokenStream {
    let index = Literal::usize_unsuffixed(index);
    quote!(__PoolInit<#index, #ty>)
}

pub fn bytes_trait(index: usize, ty: &Type) -> TokenStream {
    let index = Literal::usize_unsuffixed(index);
    quote!(__PoolBytes<#index, #ty>)
}

pub fn items(input: &Input<'_>, fields: &[Field<'_>], bounds: &Bounds) -> TokenStream {
    let header = |implemented| impl_header(input, &implemented, &bounds.clear);
    let value_impl = |index, ty: TokenStream, value: &Expr| {
        let header = header(value_trait(index, &ty));
        // As a statement, it gets the parentheses that `match x { .. } + 1` needs there.
        let value = Stmt::Expr(value.clone(), None);
        quote!(#header { #[inline] fn __pool_value() -> #ty { #value } })
    };
    let bytes_impl = |index, ty: &Type, function: &Expr| {
        let (header, span) = (
            header(bytes_trait(index, ty)),
            generated_at(function.span()),
        );
        let call = match ungrouped(function) {
            // A direct call lets the argument coerce.
            Expr::Path(path) => quote_spanned!(span=> #path(__pool_field)),
            other => {
                quote_spanned!(span=> __pool::__private::measure_by::<#ty>(#other, __pool_field))
            }
        };
        quote!(#header { #[inline] fn __pool_bytes(__pool_field: &#ty) -> __pool::__private::usize { #call } })
    };

    let (mut values, mut inits, mut measures) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field @ Field { ty, .. }) in fields.iter().enumerate() {
        values.extend(
            field
                .option(Key::Value)
                .map(|it| value_impl(index, quote!(#ty), it)),
        );
        let count = quote!(__pool::__private::usize);
        values.extend(
            field
                .option(Key::Capacity)
                .map(|it| value_impl(index, count, it)),
        );
        if let Some(init) = field.option(Key::Init).filter(|_| input.remakes(field)) {
            let (header, init) = (
                header(init_trait(index, ty)),
                Stmt::Expr(init.clone(), None),
            );
            inits.push(quote!(#header { #[inline] fn __pool_init() -> #ty { #init } }));
        }
        measures.extend(
            field
                .option(Key::HeapBytes)
                .map(|it| bytes_impl(index, ty, it)),
        );
    }
    let prototype = input.options.value(Key::Prototype);
    values.extend(prototype.map(|it| value_impl(input.all_fields().len(), quote!(Self), it)));

    let mut items = TokenStream::new();
    if !values.is_empty() {
        items.extend(quote! {
            trait __PoolValue<const __FIELD: __pool::__private::usize, __Type> {
                fn __pool_value() -> __Type;
            }
            #(#values)*
        });
    }
    if !inits.is_empty() {
        items.extend(quote! {
            trait __PoolInit<const __FIELD: __pool::__private::usize, __Type> {
                fn __pool_init() -> __Type;
            }
            #(#inits)*
        });
    }
    if !measures.is_empty() {
        items.extend(quote! {
            trait __PoolBytes<const __FIELD: __pool::__private::usize, __Type> {
                fn __pool_bytes(__pool_field: &__Type) -> __pool::__private::usize;
            }
            #(#measures)*
        });
    }
    items
}
