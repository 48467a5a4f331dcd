"""Takes a page's answer straight to its view.

Most of a crowd's requests are answers, which need no session, routing or page's headers.
"""

import re

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.csrf import csrf_protect

from generation.web.refusals import Refusals
from generation.web.visitors import Handler
from judging.views import runner

ANSWER = re.compile(r"/p/(\w+)/answer/", re.ASCII)


def answers_first(get_response: Handler) -> Handler:
    view, refusals = csrf_protect(runner.answer), Refusals(get_response)

    def handle(request: HttpRequest) -> HttpResponseBase:
        route = ANSWER.fullmatch(request.path_info)
        if not route or request.META.get("HTTP_ACCEPT") != "application/json":
            return get_response(request)
        request.get_host()  # refuses a name that is not the site's
        try:
            response = view(request, key=route[1])
        except Exception as error:
            if not (refusal := refusals.process_exception(request, error)):
                raise
            return refusal
        response["Content-Length"] = len(response.content)
        return response

    return handle
