//! Removes the particles that Korean writes onto a noun.

/// Each follows any noun. Longer ones come first.
const PARTICLES: &str = "에게서는 으로부터 에서부터 에게서 에서는 에서도 에서의 에서만 에게는 에게도 \
    으로는 으로도 으로서 으로써 으로의 까지는 까지도 부터는 로부터 보다는 보다도 이라는 이라고 입니다 \
    에서 에게 한테 께서 부터 까지 처럼 보다 마다 에는 에도 으로 와의 과의 와는 과는 이랑 에";
/// Nouns, and last parts of compounds, that end as a particle does.
const WHOLE_NOUNS: &str = "고양이 어린이 원숭이 호랑이 거북이 달팽이 곰팡이 지팡이 부엉이 쌍둥이 젊은이 늙은이 \
    목걸이 귀걸이 옷걸이 손잡이 떡볶이 놀이 종이 길이 높이 깊이 넓이 먹이 맞벌이 나들이 많이 같이 굳이 없이 깨끗이 \
    휴가 허가 정치가 애호가 투자가 연구가 학과 결과 성과 정신과 인과 통과 회의 주의 강의 논의 합의 협의 \
    동의 정의 문의 전문의 도로 경로 진로 통로 회로 근로 산책로 등산로 스스로 제대로 함부로 그대로 제주도 경기도 \
    강원도 제도 속도 온도 습도 정도 태도 지도 철도 보도 인도 연도 년도 반도 강도 밀도 농도 빈도 시도 의도 용도 한도 \
    각도 만족도 신뢰도 선호도 중요도 난이도 정확도 완성도 이해도 해상도 집중도 의존도 참여도 불만 비만 미만 백만 \
    천만 하는 되는";

/// Returns `word` without its last particle and the plural marker, if it is a noun that has them.
pub(super) fn strip_particles(word: &str) -> &str {
    let Some(last) = word.chars().next_back().filter(|&last| get_final(last).is_some()) else {
        return word;
    };
    let stem = &word[..word.len() - last.len_utf8()];
    let listed = PARTICLES.split(' ').find_map(|particle| word.strip_suffix(particle));
    let is_whole = || WHOLE_NOUNS.split(' ').any(|noun| word.ends_with(noun));
    let stem = match listed.filter(|stem| !stem.is_empty()) {
        Some(stem) => stem,
        None if takes_particle(stem, last) && !is_whole() => stem,
        None => word,
    };
    stem.strip_suffix('들').filter(|noun| noun.chars().count() > 1).unwrap_or(stem)
}

/// Most particles have one form after a consonant and another after a vowel. Those that end many
/// nouns of two syllables need a longer `stem`.
fn takes_particle(stem: &str, particle: char) -> bool {
    const RIEUL: u32 = 8;
    let Some(last) = stem.chars().next_back() else { return false };
    let consonant = get_final(last);
    let (may_be_open, may_be_closed) = (consonant.is_none_or(|it| it == 0), consonant != Some(0));
    let is_long = stem.len() > last.len_utf8() || consonant.is_none();
    match particle {
        '은' | '을' | '이' => may_be_closed,
        '를' => may_be_open,
        '과' => may_be_closed && is_long,
        '는' | '가' | '와' | '랑' => may_be_open && is_long,
        '로' => (may_be_open || consonant == Some(RIEUL)) && is_long,
        '의' | '도' | '만' => is_long,
        _ => false,
    }
}

/// Returns the index of a Hangul syllable's final consonant, which is 0 if it has none.
fn get_final(character: char) -> Option<u32> {
    matches!(character, '가'..='힣').then(|| (character as u32 - '가' as u32) % 28)
}
