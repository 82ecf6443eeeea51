"""Signing in and out, and one's own password."""

import re

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from domain.application.staff import sessions
from domain.errors import BadValue, NotSignedIn
from domain.model.staff import Staff
from domain.views.directory import names
from webadmin.site.context import actor, casino, sign_in, sign_out, signed_in

blueprint = Blueprint("account", __name__)
# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]{0,2000}")


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    problem = None
    if request.method == "POST":
        name, password = request.form.get("name", ""), request.form.get("password", "")
        try:
            sign_in(sessions.authenticate(casino(), name, password))
        except NotSignedIn as refusal:
            problem = str(refusal)
        else:
            wanted = request.args.get("next", "")
            return redirect(wanted if _OWN_PATH.fullmatch(wanted) else "/", 303)
    with casino().store.query() as sql:
        has_staff = bool(names(sql, Staff))
    page = render_template("account/login.html", problem=problem, has_staff=has_staff)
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
    who, form, problem = actor(), request.form, None
    if request.method == "POST":
        try:
            if form.get("password") != form.get("again"):
                raise BadValue("The two new passwords differ.", "again")
            sessions.change_own_password(casino(), who, form["old"], form["password"])
        except BadValue as refusal:
            problem = refusal
        except NotSignedIn as refusal:
            problem = BadValue(str(refusal), "old")
        else:
            sign_in(who)
            flash("Your password is changed, and your other screens are signed out.")
            return redirect("/", 303)
    return render_template("account/password.html", problem=problem), 400 if problem else 200


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    """Open to all. Answers 503 if the database cannot be read."""
    with casino().store.query() as sql:
        sql.execute("SELECT 1 FROM facts LIMIT 1")
    return {"status": "ok"}
