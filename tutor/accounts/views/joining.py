from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from tutor.accounts import invitations
from tutor.accounts.forms import AccountForm, FirstAccountForm
from tutor.accounts.models import Invitation


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    try:
        invitation = Invitation.objects.opened_by(token).get()
        user = request.user if request.user.is_authenticated else None
        joined = invitations.joined_by(invitation, user) if user else None
        if user and joined and "accept" in request.POST:
            invitations.accept(token, user)
            return redirect("home")
        form_class = FirstAccountForm if invitation.is_first_account else AccountForm
        form = form_class(request.POST or None)
        if form.is_valid():
            role = form.cleaned_data.get("use", "")
            login(request, invitations.accept(token, form.save(commit=False), first_role=role))
            return redirect("home")
    except Invitation.DoesNotExist:
        return render(request, "accounts/link_spent.html", status=404)
    context = {"form": form, "invitation": invitation, "joined": joined}
    return render(request, "accounts/join.html", context)
