//! Writes the impls. Nothing here can fail.
//!
//! Generated code reaches everything through `__pool`, its one import, so it depends on no name in
//! the user's scope.

mod clear;
mod clone;
mod field;
mod init;
mod inspection;
mod own_default;
mod poolable;
mod room;
mod shared;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Meta};

use crate::attributes::Key;
use crate::bounds;
use crate::model::{Derive, Input};
use crate::tokens::{generated_at, respan, ungrouped};

pub fn impls(input: &Input<'_>) -> TokenStream {
    let import = match input.options.value(Key::Crate).map(ungrouped) {
        Some(path) => quote_spanned!(generated_at(path.span())=> use #path as __pool;),
        None => quote!(
            use ::pool_core as __pool;
        ),
    };
    let bounds = bounds::infer(input);
    let allowances = allowances(input);
    let clear_and_fresh = clear::impls(input, &bounds);
    let poolable = (input.derive == Derive::Poolable).then(|| poolable::items(input, &bounds));
    let poolable =
        poolable.map(|items| with_std("`derive(Poolable)`", "write `#[derive(Clear)]`", &items));
    let clear_and_fresh = match input.options.get(Key::Prototype) {
        Some(_) if poolable.is_none() => with_std(
            "`prototype`",
            "write `value = ...` on the fields",
            &clear_and_fresh,
        ),
        _ => clear_and_fresh,
    };
    let clone = bounds
        .clone
        .map(|bounds| clone::implementation(input, &bounds));
    quote! {
        #allowances
        const _: () = {
            #import
            #clear_and_fresh
            #poolable
            #clone
        };
    }
}

fn with_std(feature: &str, alternative: &str, items: &TokenStream) -> TokenStream {
    let complaint =
        format!("{feature} needs the `std` feature of pool-core; enable it, or {alternative}");
    quote!(__pool::__private::with_std! { #complaint #items })
}

/// Repeats the lints that the user allowed on the type, since the impls repeat its field types.
///
/// The derive allows nothing of its own accord: under a `forbid`, that would be an error.
fn allowances(input: &Input<'_>) -> TokenStream {
    let repeat = |attribute: &syn::Attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("allow") || list.path.is_ident("expect") => {
            let lints = &list.tokens;
            Some(quote!(#[allow(#lints)]))
        }
        _ => None,
    };
    input
        .all_attributes()
        .into_iter()
        .filter_map(repeat)
        .collect()
}

fn type_name(input: &Input<'_>) -> Ident {
    let name = &input.item.ident;
    respan(name, generated_at(name.span()))
}

/// An impl of `implemented` for the deriving type, up to its opening brace.
fn impl_header(input: &Input<'_>, implemented: &TokenStream, bounds: &TokenStream) -> TokenStream {
    let name = type_name(input);
    let (parameters, arguments, _) = input.generics().split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters #implemented for #name #arguments where #bounds
    }
}

/// A statement that calls the user's `function` on `place`, which has the type `ty`.
fn call(function: &Expr, ty: impl ToTokens, place: impl ToTokens) -> TokenStream {
    let span = generated_at(function.span());
    match ungrouped(function) {
        // A direct call lets the argument coerce. Demanding `()` catches a function that returns a
        // new value and leaves the old one in place.
        Expr::Path(path) => quote_spanned!(span=> let _: () = #path(&mut #place);),
        other => quote_spanned!(span=> __pool::__private::call::<#ty>(#other, &mut #place);),
    }
}
