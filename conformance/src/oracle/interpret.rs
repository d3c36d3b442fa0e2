//! Runs a program, one invocation after another.

use super::program::{Action, Exit, INVOCATIONS, Id, Program, Region, Statement};
use super::value::{Memory, Stop, Value};

/// More blocks than a generated program enters in one invocation.
const MOST_STEPS: usize = 10_000;

/// The memory after the program has run, unless its behaviour is undefined.
pub fn interpret(program: &Program) -> Option<Memory> {
    let memory = (program.roots.iter())
        .map(|root| (0..INVOCATIONS * root.shape[0] * root.shape[1]).map(|at| root.initial.get(at).copied()).collect())
        .collect();
    let mut machine = Machine { program, memory, values: vec![Value::NOTHING; program.types.len()], steps: 0 };
    for invocation in 0..INVOCATIONS {
        machine.steps = 0;
        match machine.region(&program.functions.last()?.body, vec![Value::scalar(invocation as u64)]) {
            Ok(_) => {}
            Err(Stop::Undefined) => return None,
            Err(Stop::Unspecified) => {
                for root in &mut machine.memory {
                    let share = root.len() / INVOCATIONS;
                    root[invocation * share..][..share].fill(None);
                }
            }
        }
    }
    Some(machine.memory)
}

struct Machine<'p> {
    program: &'p Program,
    memory: Memory,
    values: Vec<Value>,
    steps: usize,
}

impl Machine<'_> {
    fn get(&self, ids: &[Id]) -> Vec<Value> {
        ids.iter().map(|&id| self.values[id].clone()).collect()
    }

    fn set(&mut self, ids: &[Id], values: Vec<Value>) {
        ids.iter().zip(values).for_each(|(&id, value)| self.values[id] = value);
    }

    fn region(&mut self, region: &Region, mut arguments: Vec<Value>) -> Result<Vec<Value>, Stop> {
        let mut block = &region[0];
        loop {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Err(Stop::Undefined);
            }
            self.set(&block.arguments, arguments);
            for statement in &block.statements {
                let results = self.statement(statement)?;
                self.set(&statement.results, results);
            }
            match &block.exit {
                Exit::Yield(ids) => return Ok(self.get(ids)),
                Exit::Branch { selector, edges } => {
                    let edge = chosen(edges, &self.values[*selector])?;
                    (block, arguments) = (&region[edge.block], self.get(&edge.operands));
                }
            }
        }
    }

    fn statement(&mut self, statement: &Statement) -> Result<Vec<Value>, Stop> {
        let mut operands = self.get(&statement.operands);
        let regions = &statement.regions;
        match &statement.action {
            Action::Simple { meaning, .. } => Ok(vec![meaning(&operands, &mut self.memory)?]),
            Action::If => self.region(&regions[1 - operands[0].known()? as usize], Vec::new()),
            Action::Switch => self.region(chosen(regions, &operands[0])?, Vec::new()),
            Action::ExecuteRegion => self.region(&regions[0], Vec::new()),
            Action::Call(function) => self.region(&self.program.functions[*function].body, operands),
            Action::While => loop {
                let mut passed = self.region(&regions[0], operands)?;
                if passed.remove(0).known()? == 0 {
                    return Ok(passed);
                }
                operands = self.region(&regions[1], passed)?;
            },
            Action::For(_) => {
                let element = self.program.types[statement.operands[0]].element;
                let mut carried = operands.split_off(3);
                let [start, end, step] = [0, 1, 2].map(|n| operands[n].known().map(|bits| element.signed(bits)));
                let (mut counter, end, step) = (start?, end?, step?);
                while counter < end {
                    carried.insert(0, Value::scalar(counter as u64 & element.mask()));
                    carried = self.region(&regions[0], carried)?;
                    let fits = |&next: &i64| step > 0 && element.signed(next as u64) == next;
                    counter = counter.checked_add(step).filter(fits).ok_or(Stop::Undefined)?;
                }
                Ok(carried)
            }
        }
    }
}

/// The option at the selector's value, or else the last.
fn chosen<'a, T>(options: &'a [T], selector: &Value) -> Result<&'a T, Stop> {
    Ok(&options[selector.known()?.min(options.len() as u64 - 1) as usize])
}
