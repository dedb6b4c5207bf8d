//! The check, at creation, that a reset would not wipe what the type's own `Default` gives.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::GenericParam;

use super::type_name;
use crate::model::{Field, Input, Reset};

/// `None` if every field says how it is reset, so that there is nothing to check.
pub fn check(input: &Input<'_>, fields: &[Field<'_>]) -> Option<TokenStream> {
    let is_unsettled = |field: &Field<'_>| matches!(field.reset(), Reset::Inferred);
    if !input.has_other_variants() && !fields.iter().any(is_unsettled) {
        return None;
    }
    let ty = checked_type(input)?;
    let choice = if input.generics().lifetimes().next().is_none() {
        quote!(__pool::__private::Probe::<Self>::NEW.__pool_or::<#ty>())
    } else {
        quote!((__pool::__private::Probe::<#ty>::NEW, __pool::__private::Source::StandIn))
    };
    Some(quote! {
        static __POOL_PASSED: __pool::__private::PassedDefaults = __pool::__private::PassedDefaults::new();
        let (__pool_probe, __pool_source) = #choice;
        __pool_probe.__pool_check_default(&__POOL_PASSED, __pool_source);
    })
}

/// The instantiation whose `Default` stands for the type's, where that is not in sight.
///
/// Generic code sees a `Default` only if its own bounds prove it, and `impl<T: Default>` asks for more than they do. So
/// `u8` takes the place of a type parameter where no bound forbids that. Lifetimes become `'static`, as a probe
/// ignores them and would fail to compile if the impl were for `'static` alone.
fn checked_type(input: &Input<'_>) -> Option<TokenStream> {
    let generics = input.generics();
    let has_bounds =
        generics.where_clause.is_some() || generics.type_params().any(|it| !it.bounds.is_empty());
    if has_bounds {
        return generics.lifetimes().next().is_none().then(|| quote!(Self));
    }
    let arguments = generics.params.iter().map(|parameter| match parameter {
        GenericParam::Lifetime(_) => quote!('static),
        GenericParam::Type(_) => quote!(__pool::__private::u8),
        GenericParam::Const(constant) => constant.ident.to_token_stream(),
    });
    let name = type_name(input);
    Some(quote!(#name<#(#arguments),*>))
}
