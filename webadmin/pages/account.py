"""Signing in and out, and one's own password."""

import re

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.audit.queries import log_length
from domain.application.staff import badges, sessions
from domain.application.staff.queries import has_staff, holds_own_badge
from domain.clock import utc_text
from domain.errors import BadValue, NotSignedIn, WrongMoment
from domain.language import _
from webadmin.schemas.page_requests import from_form
from webadmin.schemas.staff import Credentials, OwnPasswordForm, OwnPin
from webadmin.site.context import actor, casino, run, sign_in, sign_out, signed_in
from webadmin.site.language import translated

blueprint = Blueprint("account", __name__)
# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]{0,2000}")


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    problem = None
    if request.method == "POST":
        try:
            sign_in(sessions.authenticate(casino(), **from_form(Credentials)))
        except NotSignedIn as refusal:
            problem = refusal.message
        else:
            wanted = request.args.get("next", "")
            return redirect(wanted if _OWN_PATH.fullmatch(wanted) else "/", 303)
    page = render_template("account/login.html", problem=problem, has_staff=has_staff(casino()))
    return page, 401 if problem else 200


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    sign_out()
    return redirect(url_for(".login"), 303)


@blueprint.get("/session")
def session() -> ResponseReturnValue:
    """Who is signed in, for static/session.js. Asking does not put off the idle sign-out."""
    who = signed_in()
    return {"name": who and who.name}, 200 if who else 401


@blueprint.route("/password", methods=["GET", "POST"])
def password() -> ResponseReturnValue:
    who, problem = actor(), None
    if request.method == "POST":
        given = from_form(OwnPasswordForm)
        try:
            if given["password"] != given["again"]:
                raise BadValue(_("The two new passwords differ."), "again")
            run(sessions.change_own_password, given["old"], given["password"])
        except BadValue as refusal:
            problem = refusal
        except NotSignedIn as refusal:
            problem = BadValue(refusal.message, "old")
        else:
            sign_in(who)
            flash(translated(_("Your password is changed, and your other screens are signed out.")))
            return redirect("/", 303)
    page = render_template("account/password.html", problem=problem, has_badge=run(holds_own_badge))
    return page, 400 if problem else 200


@blueprint.route("/pin", methods=["GET", "POST"])
def pin() -> ResponseReturnValue:
    who, problem = actor(), None
    if request.method == "POST":
        try:
            badges.change_own_pin(casino(), who, **from_form(OwnPin))
        except (BadValue, NotSignedIn, WrongMoment) as refusal:
            problem = refusal
        else:
            flash(translated(_("Your PIN is changed.")))
            return redirect("/", 303)
    return render_template("account/pin.html", problem=problem), 400 if problem else 200


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    """Open to all. Answers 503 if the database cannot be read."""
    log_length(casino())
    return {"status": "ok"}


@blueprint.get("/time")
def time() -> ResponseReturnValue:
    """Open to all, for a countdown on a screen whose own clock is wrong."""
    return {"time": utc_text(casino().clock())}
