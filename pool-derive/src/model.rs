//! The deriving type, reduced to what the later stages need.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Expr, Generics, Index, Member, Meta, Type};

use crate::attributes::{Key, Options, Place};
use crate::errors::Errors;
use crate::serde_use::SerdeUse;
use crate::tokens;

#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Clear,
    Poolable,
}

pub struct Input<'a> {
    pub derive: Derive,
    pub item: &'a DeriveInput,
    pub options: Options,
    pub shape: Shape<'a>,
    /// The type cannot have the `prototype` that it was given, and its fields may rely on that.
    pub has_faulty_prototype: bool,
}

pub enum Shape<'a> {
    Struct(Vec<Field<'a>>),
    Enum(Vec<Variant<'a>>),
    Union(&'a syn::Token![union]),
}

pub struct Variant<'a> {
    pub name: &'a Ident,
    /// The `default` of `#[pool(default)]` or `#[default]`.
    pub fresh_mark: Option<Ident>,
    /// A mistake was reported in the variant's own attributes.
    pub faulty: bool,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    pub options: Options,
    pub serde: SerdeUse,
    /// The struct has a `prototype`.
    has_prototype: bool,
}

/// The fields that a fresh value has.
#[derive(Clone, Copy)]
pub struct FreshForm<'a> {
    /// `None` for a struct.
    pub variant: Option<&'a Ident>,
    pub fields: &'a [Field<'a>],
}

/// Where a field's first value comes from.
pub enum Creation<'a> {
    /// `Fresh`, or else `Copy + Default`.
    Inferred,
    Default,
    /// The expression of `value`, which the reset shares.
    Value,
    Init(&'a Expr),
    /// What the `prototype` expression gave it.
    Prototype,
    /// The field's options are faulty.
    Unknown,
}

/// What a reset does to a field.
pub enum Reset<'a> {
    /// `Clear`, or else `Copy + Default`.
    Inferred,
    Clear,
    /// Assigns what [`Creation`] gives.
    Recreate,
    With(&'a Expr),
    /// Makes it equal to the prototype's.
    Prototype,
    Untouched,
}

impl<'a> Input<'a> {
    pub fn read(derive: Derive, item: &'a DeriveInput, errors: &mut Errors) -> Self {
        let options = Options::read(&item.attrs, Place::Type, errors);
        let shape = match &item.data {
            Data::Struct(data) => Shape::Struct(Field::read_all(
                &data.fields,
                options.has(Key::Prototype),
                errors,
            )),
            Data::Enum(data) => Shape::Enum(
                data.variants
                    .iter()
                    .map(|it| Variant::read(it, errors))
                    .collect(),
            ),
            Data::Union(data) => Shape::Union(&data.union_token),
        };
        Self {
            derive,
            item,
            options,
            shape,
            has_faulty_prototype: false,
        }
    }

    pub fn generics(&self) -> &'a Generics {
        &self.item.generics
    }

    /// `None` after a mistake that leaves nothing to check the fields against.
    pub fn fresh_form(&self) -> Option<FreshForm<'_>> {
        // The faulty option may have been a `bound` that the fields rely on.
        if self.options.faulty && self.generics().type_params().next().is_some()
            || self.has_faulty_prototype
        {
            return None;
        }
        match &self.shape {
            Shape::Struct(fields) => Some(FreshForm {
                variant: None,
                fields,
            }),
            Shape::Enum(variants) => {
                let fresh = variants.iter().find(|it| it.fresh_mark.is_some())?;
                Some(FreshForm {
                    variant: Some(fresh.name),
                    fields: &fresh.fields,
                })
            }
            Shape::Union(_) => None,
        }
    }

    /// Whether a reset may find another variant, and so must be able to create the fresh one.
    pub fn has_other_variants(&self) -> bool {
        matches!(&self.shape, Shape::Enum(variants) if variants.len() > 1)
    }

    pub fn is_packed(&self) -> bool {
        self.item
            .attrs
            .iter()
            .any(|attribute| match &attribute.meta {
                Meta::List(list) if list.path.is_ident("repr") => {
                    tokens::mentions(&list.tokens, |name| name == "packed")
                }
                _ => false,
            })
    }

    /// Whether a reset evaluates the field's `init` again, once what that made has gone.
    pub fn remakes(&self, field: &Field<'_>) -> bool {
        matches!(field.creation(), Creation::Init(_))
            && matches!(field.reset(), Reset::Clear | Reset::With(_))
            && !self.is_packed()
    }

    /// The fields of the struct, or of every variant.
    pub fn all_fields(&self) -> Vec<&Field<'a>> {
        match &self.shape {
            Shape::Struct(fields) => fields.iter().collect(),
            Shape::Enum(variants) => variants.iter().flat_map(|it| &it.fields).collect(),
            Shape::Union(_) => Vec::new(),
        }
    }

    /// Whether `ty` names a type or const parameter.
    pub fn is_generic(&self, ty: impl ToTokens) -> bool {
        let generics = self.generics();
        tokens::mentions(ty, |name| {
            generics.type_params().any(|it| it.ident == *name)
                || generics.const_params().any(|it| it.ident == *name)
        })
    }

    /// Whether `ty` names a lifetime parameter.
    pub fn borrows(&self, ty: &Type) -> bool {
        let mut found = false;
        tokens::replace_names(ty, &mut |name, role| {
            let mut declared = self.generics().lifetimes();
            found |=
                role == tokens::Role::Lifetime && declared.any(|it| it.lifetime.ident == *name);
            None
        });
        found
    }

    /// Whether `ty` names the deriving type.
    pub fn is_recursive(&self, ty: &Type) -> bool {
        tokens::mentions(ty, |name| name == "Self" || *name == self.item.ident)
    }

    /// The attributes of the type, its variants and their fields.
    pub fn all_attributes(&self) -> Vec<&'a Attribute> {
        let mut all: Vec<_> = self.item.attrs.iter().collect();
        match &self.item.data {
            Data::Struct(data) => all.extend(data.fields.iter().flat_map(|it| &it.attrs)),
            Data::Enum(data) => {
                for variant in &data.variants {
                    all.extend(&variant.attrs);
                    all.extend(variant.fields.iter().flat_map(|it| &it.attrs));
                }
            }
            Data::Union(_) => {}
        }
        all
    }
}

impl<'a> Variant<'a> {
    fn read(variant: &'a syn::Variant, errors: &mut Errors) -> Self {
        let options = Options::read(&variant.attrs, Place::Variant, errors);
        let our_mark = options.get(Key::Default).map(|setting| &setting.name);
        let standard_mark = variant
            .attrs
            .iter()
            .filter_map(|attribute| attribute.path().get_ident())
            .find(|name| *name == "default");
        Self {
            name: &variant.ident,
            fresh_mark: our_mark.or(standard_mark).cloned(),
            faulty: options.faulty,
            fields: Field::read_all(&variant.fields, false, errors),
        }
    }
}

impl<'a> Field<'a> {
    fn read_all(fields: &'a syn::Fields, has_prototype: bool, errors: &mut Errors) -> Vec<Self> {
        let read = |(field, member): (&'a syn::Field, Member)| Self {
            member,
            ty: &field.ty,
            options: Options::read(&field.attrs, Place::Field, errors),
            serde: SerdeUse::of(&field.attrs),
            has_prototype,
        };
        fields.iter().zip(fields.members()).map(read).collect()
    }

    /// At the field's type, so that the compiler's errors land there.
    pub fn span(&self) -> Span {
        tokens::generated_at(self.ty.span())
    }

    pub fn member_at(&self, span: Span) -> Member {
        match &self.member {
            Member::Named(name) => Member::Named(tokens::respan(name, span)),
            Member::Unnamed(Index { index, .. }) => Member::Unnamed(Index {
                index: *index,
                span,
            }),
        }
    }

    /// Its name or position, for a message.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        }
    }

    pub fn creation(&self) -> Creation<'_> {
        let has = |key| self.options.has(key);
        if self.options.faulty {
            Creation::Unknown
        } else if has(Key::Value) {
            Creation::Value
        } else if let Some(expr) = self.options.value(Key::Init) {
            Creation::Init(expr)
        } else if self.has_prototype && !has(Key::Default) {
            Creation::Prototype
        } else if has(Key::Default) || has(Key::With) || has(Key::Skip) {
            Creation::Default
        } else {
            Creation::Inferred
        }
    }

    pub fn reset(&self) -> Reset<'_> {
        let has = |key| self.options.has(key);
        if self.options.faulty || has(Key::Skip) {
            Reset::Untouched
        } else if has(Key::Value) || has(Key::Default) {
            Reset::Recreate
        } else if let Some(function) = self.options.value(Key::With) {
            Reset::With(function)
        } else if has(Key::Init) {
            Reset::Clear
        } else if self.has_prototype {
            Reset::Prototype
        } else {
            Reset::Inferred
        }
    }

    /// Whether the type is written like `[u8; N]` or `[[f32; 4]; 4]`.
    pub fn is_primitive_array(&self) -> bool {
        const PRIMITIVES: &[&str] = &[
            "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
            "u32", "u64", "u128", "usize",
        ];
        let (mut ty, mut in_array) = (self.ty, false);
        loop {
            match ty {
                Type::Array(array) => (ty, in_array) = (&array.elem, true),
                Type::Group(group) => ty = &group.elem,
                Type::Path(path) if in_array && path.qself.is_none() => {
                    return PRIMITIVES.iter().any(|name| path.path.is_ident(name));
                }
                _ => return false,
            }
        }
    }

    /// The value of an option, unless the field's options are faulty.
    pub fn option(&self, key: Key) -> Option<&Expr> {
        self.options.value(key).filter(|_| !self.options.faulty)
    }
}
