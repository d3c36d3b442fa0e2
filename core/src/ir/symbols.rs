//! The symbol tables: scopes, functions, globals and resources by name.

use super::{Blob, DefectId, Function, FunctionId, Global, GlobalId, Ir, Name, Resource, ScopeId, Symbol};
use super::{Type, TypeData, dynamic_count};
use crate::base::{Index, Reporter, Result, Span, fail};

/// A name in a scope.
type Key = (ScopeId, Name);

fn find(index: &Index, key: Key, key_of: &dyn Fn(usize) -> Option<Key>) -> Option<u32> {
    index.candidates(index.hash(&key)).find(|&item| key_of(item as usize) == Some(key))
}

impl Ir {
    /// The function that a symbol names, seen from `scope`.
    pub fn find_function(&self, scope: ScopeId, symbol: Symbol) -> Option<FunctionId> {
        self.resolve(scope, symbol, Self::function_in).map(FunctionId)
    }

    /// The global that a symbol names, seen from `scope`.
    pub fn find_global(&self, scope: ScopeId, symbol: Symbol) -> Option<GlobalId> {
        self.resolve(scope, symbol, Self::global_in).map(GlobalId)
    }

    fn resolve(&self, mut from: ScopeId, symbol: Symbol, find: fn(&Self, Key) -> Option<u32>) -> Option<u32> {
        while from != ScopeId::NONE {
            let home = symbol.scope.map_or(Some(from), |name| self.scope_in((from, name)).map(ScopeId));
            if let Some(found) = home.and_then(|home| find(self, (home, symbol.name))) {
                return Some(found);
            }
            from = self.scopes.at(from).parent;
        }
        None
    }

    fn scope_in(&self, key: Key) -> Option<u32> {
        find(&self.scope_index, key, &|n| self.scopes.get(n).map(|scope| (scope.parent, scope.name)))
    }

    fn function_in(&self, key: Key) -> Option<u32> {
        find(&self.function_index, key, &|n| self.functions.get(n).map(|function| (function.scope, function.name)))
    }

    fn global_in(&self, key: Key) -> Option<u32> {
        find(&self.global_index, key, &|n| self.globals.get(n).map(|global| (global.scope, global.name)))
    }

    pub(super) fn resource(&self, name: Name) -> Option<Blob> {
        let hash = self.resource_index.hash(&name);
        let found = self.resource_index.candidates(hash).find(|&index| self.resources.at(index).name == name)?;
        Some(self.resources.at(found).blob)
    }

    /// Lets symbols name a scope, once its name is known. Of two with one name, they find the first.
    pub fn publish_scope(&mut self, id: ScopeId) -> Result {
        let key = (self.scopes.at(id).parent, self.scopes.at(id).name);
        if self.scope_in(key).is_some() { Ok(()) } else { self.scope_index.insert(self.scope_index.hash(&key), id.0) }
    }

    /// Appends a function. If its scope has another of the same name, both get a defect.
    pub fn add_function(&mut self, mut function: Function, reporter: &Reporter) -> Result {
        let key = (function.scope, function.name);
        match self.function_in(key).map(FunctionId) {
            Some(first) => {
                function.defect = self.redefinition(function.span, self.functions.at(first).span, reporter)?;
                self.functions.edit(first, |first| first.defect = function.defect);
            }
            None => self.function_index.insert(self.function_index.hash(&key), self.functions.next().0)?,
        }
        self.functions.push(function).map(drop)
    }

    /// Appends a global. If its scope has another of the same name, that one gets a defect instead.
    pub fn add_global(&mut self, global: Global, reporter: &Reporter) -> Result {
        let key = (global.scope, global.name);
        if let Some(first) = self.global_in(key).map(GlobalId) {
            let defect = self.redefinition(global.span, self.globals.at(first).span, reporter)?;
            self.globals.edit(first, |first| first.defect = defect);
            return Ok(());
        }
        self.global_index.insert(self.global_index.hash(&key), self.globals.next().0)?;
        self.globals.push(global).map(drop)
    }

    /// The type of the initial value of a global of type `ty`, unless no global can have that type.
    pub fn initial_type(&mut self, ty: Type, reporter: &Reporter) -> Result<Type> {
        match self.memref(ty).filter(|_| dynamic_count(self.shape(ty)) == 0) {
            Some(memref) => self.intern_type(TypeData::Tensor { shape: memref.shape, element: memref.element }),
            None => fail!(reporter, Invalid, "a global must be a memref of static shape"),
        }
    }

    pub fn add_resource(&mut self, resource: Resource) -> Result {
        if self.resource(resource.name).is_none() {
            self.resource_index.insert(self.resource_index.hash(&resource.name), self.resources.count())?;
            self.resources.push(resource)?;
        }
        Ok(())
    }

    fn redefinition(&mut self, span: Span, first: Span, reporter: &Reporter) -> Result<Option<DefectId>> {
        let refusal = fail!(reporter.on(span), Invalid, "this module already has a symbol of this name");
        reporter.note(first, "first defined here", &[]);
        self.defer(refusal, reporter)
    }
}
