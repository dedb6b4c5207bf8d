//! The `where` clause of each impl.
//!
//! Bounds go on field types, not on parameters, so a `Vec<T>` asks nothing of `T`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Lifetime, Type};

use crate::attributes::{self, Key};
use crate::model::{Creation, Derive, Field, Input, Reset};
use crate::parts::parts_of;
use crate::tokens::{Role, mentions, replace_names};

/// Predicates, each followed by a comma. Those of `fresh` include those of `clear`.
pub struct Bounds {
    pub clear: TokenStream,
    pub fresh: TokenStream,
    /// `None` without `#[pool(clone)]`.
    pub clone: Option<TokenStream>,
}

/// A trait that a field's type must have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Clear,
    Fresh,
    /// `Fresh`, or else `Copy + Default`.
    Creatable,
    Default,
    Capacity,
    Clone,
    Copy,
}

type Requirement<'a> = (&'a Type, Need);

pub fn infer(input: &Input<'_>) -> Bounds {
    let fields = input.fresh_form().map_or(&[][..], |form| form.fields);
    let explicit = input
        .options
        .value(Key::Bound)
        .and_then(attributes::predicates);

    // A bound on a type that contains `Self` could depend on itself.
    let is_bounded =
        |ty: &Type| explicit.is_none() && input.is_generic(ty) && !input.is_recursive(ty);
    let mut clear = requirements(fields, |field| reset_needs(input, field));
    let mut fresh = requirements(fields, creation_needs);
    // A reset then creates too: the fresh variant, or a field by an `init` that may need the others' bounds.
    let remakes_generic = |field: &Field<'_>| {
        let init = field.option(Key::Init);
        let calls_self = mentions(init, |name| name == "Self");
        input.remakes(field) && (input.is_generic(field.ty) || input.is_generic(init) || calls_self)
    };
    if input.has_other_variants() {
        clear.append(&mut fresh);
    } else if fields.iter().any(remakes_generic) {
        clear.extend(&fresh);
    }
    clear.retain(|(ty, _)| is_bounded(ty));
    match input.derive {
        Derive::Poolable => fresh.retain(|(ty, _)| is_bounded(ty)),
        Derive::Clear => fresh = conditions(input, fresh),
    }
    fresh.splice(..0, clear.iter().copied());

    let declared = input
        .generics()
        .where_clause
        .iter()
        .flat_map(|it| &it.predicates);
    let given = declared.chain(explicit.iter().flatten());
    let is_generic = !input.generics().params.is_empty();
    let shared = (is_generic && input.options.has(Key::Prototype) && !input.has_faulty_prototype)
        .then(|| quote!(Self: __pool::__private::Sync + 'static,));
    let given = quote!(#(#given,)* #shared);
    let clone = input.options.has(Key::Clone).then(|| {
        let types = input.all_fields().into_iter().map(|field| field.ty);
        let need = if input.is_packed() {
            Need::Copy
        } else {
            Need::Clone
        };
        let mut needs: Vec<_> = types
            .clone()
            .filter(|ty| is_bounded(ty))
            .map(|ty| (ty, need))
            .collect();
        // A `ReuseVec<Self>` clones only if `Self` has `Clear`, and a `Pooled<Self>` only if it is `Poolable`.
        let mut poolable = None;
        if is_generic && types.clone().any(|ty| input.is_recursive(ty)) {
            let is_poolable = input.derive == Derive::Poolable;
            needs.extend(if is_poolable { &fresh } else { &clear });
            poolable = is_poolable.then(|| quote!(Self: __pool::__private::Send + 'static,));
        }
        let needs = predicates(input, &needs);
        quote!(#given #needs #poolable)
    });
    let (clear, fresh) = (predicates(input, &clear), predicates(input, &fresh));
    Bounds {
        clear: quote!(#given #clear),
        fresh: quote!(#given #fresh),
        clone,
    }
}

fn requirements<'a>(
    fields: &[Field<'a>],
    needs: impl Fn(&Field<'a>) -> Vec<Need>,
) -> Vec<Requirement<'a>> {
    let of_field = |field: &Field<'a>| {
        let ty = field.ty;
        needs(field).into_iter().map(move |need| (ty, need))
    };
    fields.iter().flat_map(of_field).collect()
}

fn reset_needs(input: &Input<'_>, field: &Field<'_>) -> Vec<Need> {
    let mut needs = match field.reset() {
        Reset::Inferred | Reset::Clear => vec![Need::Clear],
        Reset::With(_) => Vec::new(),
        Reset::Prototype => vec![Need::Clone],
        Reset::Recreate => return creation_needs(field),
        Reset::Untouched => return Vec::new(),
    };
    needs.extend(field.option(Key::MaxCapacity).map(|_| Need::Capacity));
    needs.extend(input.is_packed().then_some(Need::Copy));
    needs
}

fn creation_needs(field: &Field<'_>) -> Vec<Need> {
    let mut needs = match field.creation() {
        Creation::Inferred => vec![Need::Fresh],
        Creation::Default => vec![Need::Default],
        Creation::Value | Creation::Init(_) | Creation::Prototype | Creation::Unknown => Vec::new(),
    };
    needs.extend(field.option(Key::Capacity).map(|_| Need::Capacity));
    needs
}

/// Under `derive(Clear)`, a field that cannot be created takes `Fresh` away and is no error, so
/// concrete types get a predicate too.
fn conditions<'a>(input: &Input<'_>, all: Vec<Requirement<'a>>) -> Vec<Requirement<'a>> {
    let condition = |(ty, need)| match need {
        Need::Fresh if input.is_recursive(ty) => None,
        Need::Fresh if !input.is_generic(ty) => Some((ty, Need::Creatable)),
        // `capacity` on a type that has none is a mistake, and must stay an error.
        Need::Capacity if !input.is_generic(ty) => None,
        _ => Some((ty, need)),
    };
    all.into_iter().filter_map(condition).collect()
}

/// Writes each requirement once. The compiler cannot choose between two predicates that differ only
/// in lifetimes, even in those that a `fn(&T)` binds, so none may repeat or imply another.
fn predicates(input: &Input<'_>, requirements: &[Requirement<'_>]) -> TokenStream {
    let mut by_type: BTreeMap<String, (Vec<&Type>, BTreeSet<Need>)> = BTreeMap::new();
    for &(ty, need) in requirements {
        let (types, needs) = by_type
            .entry(over_any_lifetimes(input, ty).to_string())
            .or_default();
        types.push(ty);
        needs.insert(need);
    }

    let spelling = |ty: &Type| ty.to_token_stream().to_string();
    let mut output = TokenStream::new();
    for (types, mut needs) in by_type.into_values() {
        let Some((ty, alike)) = types.split_first() else {
            continue;
        };
        let bounded = if alike.iter().any(|other| spelling(other) != spelling(ty)) {
            over_any_lifetimes(input, ty)
        } else if input.is_generic(ty) {
            quote!(#ty)
        } else {
            // Without a binder, a false predicate on a concrete type is an error.
            quote!(for<'__pool> #ty)
        };
        if needs.contains(&Need::Fresh) {
            needs.remove(&Need::Clear);
        }
        let traits = needs.into_iter().map(|need| trait_path(input, ty, need));
        output.extend(quote!(#bounded: #(#traits)+*,));
    }
    output
}

fn trait_path(input: &Input<'_>, ty: &Type, need: Need) -> TokenStream {
    match need {
        Need::Clear => quote!(__pool::Clear),
        Need::Fresh => quote!(__pool::Fresh),
        Need::Capacity => quote!(__pool::Capacity),
        Need::Default => quote!(__pool::__private::Default),
        Need::Clone => quote!(__pool::__private::Clone),
        Need::Copy => quote!(__pool::__private::Copy),
        Need::Creatable => {
            let is_creatable = is_creatable(input, ty);
            quote!(__pool::__private::Creatable<{
                use __pool::__private::Otherwise as _;
                #is_creatable
            }>)
        }
    }
}

/// A constant expression that says whether the probes find a way to create the type.
fn is_creatable(input: &Input<'_>, ty: &Type) -> TokenStream {
    // A constant cannot name the impl's lifetimes.
    let whole = replace_lifetimes(input, ty, || Ident::new("static", Span::call_site()));
    let probe = quote!(__pool::__private::Probe::<#whole>);
    let parts: Vec<_> = parts_of(ty)
        .iter()
        .map(|part| is_creatable(input, part))
        .collect();
    let in_parts = (!parts.is_empty()).then(|| quote!(|| (!#probe::__POOL_CLEAR #(&& (#parts))*)));
    quote!(#probe::__POOL_FRESH || #probe::__POOL_PLAIN #in_parts)
}

/// Turns `Map<&'a K, &'b V>` into `for<'x, 'y> Map<&'x K, &'y V>`.
fn over_any_lifetimes(input: &Input<'_>, ty: &Type) -> TokenStream {
    let mut binders = Vec::new();
    let ty = replace_lifetimes(input, ty, || {
        let ident = format_ident!("__pool{}", binders.len());
        binders.push(Lifetime {
            apostrophe: Span::call_site(),
            ident: ident.clone(),
        });
        ident
    });
    quote!(for<#(#binders),*> #ty)
}

/// Replaces `'static` and the type's own lifetimes, but none that `ty` itself binds.
fn replace_lifetimes(input: &Input<'_>, ty: &Type, mut next: impl FnMut() -> Ident) -> TokenStream {
    replace_names(ty, &mut |name, role| {
        let is_declared = input
            .generics()
            .lifetimes()
            .any(|it| it.lifetime.ident == *name);
        (role == Role::Lifetime && (is_declared || name == "static")).then(&mut next)
    })
}
