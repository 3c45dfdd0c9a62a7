"""The page of any result, and the one that joins a calibration, a capacity and a plan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sim.fitting.results import Calibrated
from sim.planning.results import Capacity, Comparison, Plan
from sim.report.pages.calibration import calibration_document, checks_line, load_tests
from sim.report.pages.capacity import capacity_document
from sim.report.pages.comparison import comparison_document
from sim.report.pages.plan import plan_document
from sim.report.pages.result import result_document
from sim.report.render.document import Document, Section
from sim.report.sections.inputs import inputs_section
from sim.report.sections.trust import TRUST
from sim.schema.errors import InputError
from sim.schema.result import Result

Saved = Result | Calibrated | Capacity | Plan | Comparison

_Kind = TypeVar("_Kind", bound=Saved)


def page(results: Sequence[Saved], with_plots: bool) -> Document:
    """Raises InputError for several results that cannot share a page."""
    fit, capacity, plan = _one(Calibrated, results), _one(Capacity, results), _one(Plan, results)
    if len(results) > max(1, sum(each is not None for each in (fit, capacity, plan))):
        raise InputError(
            "one page joins at most one calibration, one capacity and one plan; give the others a page each"
        )
    first = results[0]
    if isinstance(first, Result):
        return result_document(first, with_plots)
    if isinstance(first, Comparison):
        document = comparison_document(first)
    else:
        document = _joined(fit, capacity, plan, with_plots)
    if (answer := plan or capacity) and answer.doubts:
        verdict = f"Do not rely on this: the model is in doubt. {document.verdict}"
        document = replace(document, verdict=verdict, holds=False)
    inputs = answer.inputs if answer else ()
    commands = [each.command for each in results if each.command]
    return replace(
        document,
        appendix=[*document.appendix, inputs_section(inputs), Section("Reproduce", commands=commands)],
    )


def _one(kind: type[_Kind], results: Sequence[Saved]) -> _Kind | None:
    return next((each for each in results if isinstance(each, kind)), None)


def _joined(
    fit: Calibrated | None, capacity: Capacity | None, plan: Plan | None, with_plots: bool
) -> Document:
    """The plan leads, or else the capacity. The others lend it their plots, and their details go last."""
    tests = calibration_document(fit, with_plots) if fit else None
    limit = capacity_document(capacity, with_plots, load_tests(fit) if fit else ()) if capacity else None
    shown = list(tests.sections[:1]) if tests else []
    details = _under("Calibration", tests.sections[1:]) if tests else []
    if plan and limit:
        curve, _, *rest = limit.sections  # the plan's timeline has the set-up as written
        plots = [*curve.plots, *(tests.plots if tests else ())]
        shown = [Section("Capacity before the change", [limit.gist, *limit.summary[0].lines], plots)]
        details = _under("Capacity", [*limit.summary[1:2], replace(curve, plots=()), *rest]) + details
    if plan:
        main = plan_document(plan, with_plots, shown)
    elif limit:
        main = replace(limit, sections=[limit.sections[0], *shown, *limit.sections[1:]])
    else:
        assert tests
        return tests
    warnings = [*_mismatches(fit, capacity, plan), *main.warnings]
    for name, other in (("capacity", limit), ("calibration", tests)):
        own = [text for text in other.warnings if text not in main.warnings] if other else []
        warnings += [f"({name}) {text}" for text in own]
    checks = checks_line(fit) if fit and not _on_another_model(fit, capacity, plan) else []
    summary = [
        replace(each, lines=[*each.lines, *checks]) if each.title == TRUST else each for each in main.summary
    ]
    return replace(main, warnings=warnings, summary=summary, appendix=details)


def _under(name: str, sections: Sequence[Section]) -> list[Section]:
    return [
        replace(
            each,
            title=f"{name}: {each.title[0].lower()}{each.title[1:]}",
            tables=[replace(table, title="") for table in each.tables],
        )
        for each in sections
    ]


def _on_another_model(fit: Calibrated, capacity: Capacity | None, plan: Plan | None) -> list[str]:
    return [
        name
        for name, answer in (("the capacity", capacity), ("the plan", plan))
        if answer and (answer.fitted_range, answer.residuals) != (fit.range, fit.residuals)
    ]


def _mismatches(fit: Calibrated | None, capacity: Capacity | None, plan: Plan | None) -> Iterator[str]:
    """Results that are joined should be about one system."""
    if fit and (others := _on_another_model(fit, capacity, plan)):
        yield f"This calibration is not the model behind {' and '.join(others)}."
    if capacity and plan:
        first, second = ({each.key: each.value for each in answer.inputs} for answer in (capacity, plan))
        keys = [key for key in first | second if first.get(key) != second.get(key)]
        keys += ["thresholds"] * (capacity.thresholds != plan.thresholds)
        if keys:
            more = f" and {len(keys) - 3} more" if keys[3:] else ""
            yield f"The capacity and the plan are of set-ups that differ in {', '.join(keys[:3])}{more}."
