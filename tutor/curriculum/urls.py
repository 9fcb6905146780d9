from django.urls import path

from tutor.curriculum.views import (
    bank,
    files,
    films,
    lessons,
    media,
    references,
    sharing,
    sound_signs,
    words,
)

LESSON = "lessons/<uuid:lesson_id>/"
WORD = "words/<uuid:word_id>/"
REFERENCE = "references/<uuid:reference_id>/"

app_name = "curriculum"
urlpatterns = [
    path("lessons/", lessons.lessons, name="lessons"),
    path("lessons/import/", sharing.import_file, name="import"),
    path("lessons/bank/", bank.words, name="bank"),
    path("lessons/bank/pairs/", bank.pairs, name="bank_pairs"),
    path(LESSON, lessons.lesson, name="lesson"),
    path(LESSON + "rename/", lessons.rename, name="rename"),
    path(LESSON + "archive/", lessons.archive, name="archive"),
    path(LESSON + "assign/", lessons.assign, name="assign"),
    path(LESSON + "copy/", sharing.copy, name="copy"),
    path(LESSON + "export/", sharing.export, name="export"),
    path(LESSON + "words/", words.add, name="add_words"),
    path(LESSON + "record/", references.prompter, name="prompter"),
    path(LESSON + "videos/", files.upload, name="upload"),
    path(LESSON + "file-names/", files.match, name="match_files"),
    path(LESSON + "videos/reuse/", films.reuse, name="reuse_films"),
    path("assignments/<uuid:assignment_id>/remove/", lessons.unassign, name="unassign"),
    path(WORD, words.word, name="word"),
    path(WORD + "move/", words.move, name="move_word"),
    path(WORD + "retire/", words.retire, name="retire_word"),
    path(WORD + "check/", words.check_again, name="check_again"),
    path(WORD + "picture/", media.picture, name="picture"),
    path(WORD + "sign/", media.sign_clip, name="sign_clip"),
    path("sounds/<str:symbol>/sign/", sound_signs.edit, name="sound_sign"),
    path("sound-signs/<uuid:sign_id>/", sound_signs.clip, name="sound_sign_clip"),
    path(REFERENCE + "video/", media.reference_video, name="reference_video"),
    path(REFERENCE + "voice/", media.synthetic_voice, name="synthetic_voice"),
    path(REFERENCE + "retire/", references.retire, name="retire_reference"),
    path(REFERENCE + "retire/everywhere/", films.retire_everywhere, name="retire_film"),
    path(REFERENCE + "takes/", references.add_take, name="add_take"),
    path(REFERENCE + "takes/<uuid:take_id>/", references.edit_take, name="edit_take"),
]
