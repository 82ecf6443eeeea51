"""The demo's start page, guide and panel by the console. No other installation has these."""

from typing import cast

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.access import Actor
from domain.application.books import audits
from domain.application.rounds import dealing
from domain.errors import BadValue, SabotError
from domain.game.cards import Card
from domain.language import _
from domain.model.staff import Role
from webadmin.api.errors import refusal
from webadmin.demo.controls import Demo
from webadmin.site.context import casino, permit, sign_in

blueprint = Blueprint("demo", __name__, url_prefix="/demo")


@blueprint.before_request
def _only_in_a_demo() -> None:
    if current_app.extensions["demo"] is None:
        abort(404)


@blueprint.get("/")
def start() -> str:
    return render_template("demo/start.html")


@blueprint.post("/enter")
def enter() -> ResponseReturnValue:
    demo = _demo()
    role = next((role for role in demo.users if role == request.form.get("role")), None)
    if role is None:
        raise BadValue(_("Enter as one of: {roles}.", roles=", ".join(demo.users)), "role")
    visitor = Actor(demo.users[role], role)
    sign_in(visitor)
    if role is Role.AUDITOR:
        return redirect(url_for("closing.closing", day=demo.tasks.day), 303)
    if role is Role.SURVEILLANCE:
        demo.wait_for_findings()
        return redirect("/protection", 303)
    if role is not Role.DEALER:
        return redirect("/", 303)
    dealing.sign_in(casino(), visitor, demo.table)
    return redirect(url_for("console.page", name=demo.table), 303)


@blueprint.post("/count-boxes")
def count_boxes() -> ResponseReturnValue:
    permit(audits.closing)
    _demo().count_boxes()
    return redirect(url_for("closing.closing", day=_demo().tasks.day), 303)


@blueprint.get("/display/<table>")
def display(table: str) -> ResponseReturnValue:
    secret = _demo().display_secret(table)
    return redirect(url_for("display.page", secret=secret, lang=request.args.get("lang")))


@blueprint.post("/shoe/<any(draw, shuffle, fault):deed>")
def work_shoe(deed: str) -> ResponseReturnValue:
    demo = _demo()
    try:
        permit(dealing.key_card)
        if deed == "fault":
            _inject(demo, request.form.get("fault"))
        elif deed == "shuffle":
            demo.shuffle()
        elif rank := request.form.get("rank"):
            demo.draw_chosen(Card.parse(rank + request.form.get("suit", "")))
        else:
            demo.draw()
    except SabotError as error:
        return refusal(error)
    return {"armed": list(demo.armed())}


def _inject(demo: Demo, name: str | None) -> None:
    fault = next((fault for fault in demo.faults() if fault == name), None)
    if fault is None:
        raise BadValue(_("This shoe cannot have that fault."), "fault")
    demo.inject(fault)


def _demo() -> Demo:
    return cast(Demo, current_app.extensions["demo"])
