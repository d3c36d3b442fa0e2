//! Functions. One that cannot be read is stepped over, and keeps the reason as its defect.

use super::body::{self, BodyParser};
use super::header::{FunctionText, HeaderParser};
use super::host::{self, HostScanner};
use super::operation::OpParser;
use crate::base::{Result, Span};
use crate::ir::{BlockId, Function, ScopeId};

pub(super) struct FunctionParser<'a, 's> {
    pub parser: OpParser<'a, 's>,
    pub body: &'a mut body::Scratch,
    pub host: &'a mut host::Scratch,
    pub scope: ScopeId,
}

impl FunctionParser<'_, '_> {
    /// Takes a function after its operation's name, which spans `keyword`, and adds it to the program.
    pub fn function(&mut self, keyword: Span, is_gpu: bool, is_generic: bool) -> Result<FunctionText> {
        let mut function = Function { scope: self.scope, span: keyword, is_gpu, ..Function::default() };
        let mut text = FunctionText { signature: keyword, is_generic, ..FunctionText::default() };
        self.header(&mut function, &mut text)?;
        if let Some(body) = &mut text.body {
            let after_header = self.parser.lexer.position();
            self.body(&mut function, body.start)?;
            body.end = self.parser.lexer.previous_end();
            if is_generic {
                self.parser.lexer.restore(after_header);
            }
        }
        self.parser.scratch.locations.take(self.parser.lexer, function.span)?;
        text.whole = self.parser.lexer.since(keyword.start);
        self.parser.builder.ir.add_function(function, self.parser.lexer.reporter).map(|()| text)
    }

    fn header(&mut self, function: &mut Function, text: &mut FunctionText) -> Result {
        let parser = &mut self.parser;
        parser.scratch.argument_names.clear();
        parser.scratch.argument_types.clear();
        let (first_abi, first_noalias) = (parser.builder.ir.argument_abis.count(), parser.builder.ir.noalias.count());
        let mut header = HeaderParser { parser, function, text };
        if header.text.is_generic { header.generic() } else { header.custom() }?;
        function.argument_abis = parser.builder.ir.argument_abis.since(first_abi);
        function.noalias = parser.builder.ir.noalias.since(first_noalias);
        Ok(())
    }

    /// Takes the body that starts at an offset: as IR if it can be read, and else as host code.
    fn body(&mut self, function: &mut Function, start: u32) -> Result {
        let (reporter, parser) = (self.parser.builder.reporter, &mut self.parser);
        if function.defect.is_none() {
            let in_kernel = parser.builder.ir.is_device_code(function);
            let (checkpoint, first_value) = (parser.builder.checkpoint(), parser.builder.ir.values.next());
            parser.lexer.seek(start);
            let outcome = BodyParser { parser, scratch: self.body, in_kernel }.body(function);
            function.defect = parser.builder.ir.defer(outcome, reporter)?;
            let Some(defect) = function.defect else { return Ok(()) };
            parser.scratch.locations.take_after_fault(parser.lexer, parser.builder.ir.defects.at(defect).span)?;
            parser.scratch.locals.abandon_function(parser.lexer, parser.builder.ir, first_value);
            parser.builder.roll_back(checkpoint);
            function.body = BlockId::NONE;
        }
        parser.lexer.seek(start);
        let skipped = HostScanner { parser: parser.attributes(), scratch: self.host, scope: self.scope }.region();
        // If its braces do not match, the first fault is the likeliest cause.
        match reporter.tolerate(skipped)? {
            Some(()) => Ok(()),
            None => parser.builder.ir.check(function.defect, reporter),
        }
    }
}
