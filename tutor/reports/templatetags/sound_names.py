from django import template

from tutor.reports import sounds

register = template.Library()
register.filter("sound_name", sounds.name)
register.filter("mistake", sounds.mistake)
